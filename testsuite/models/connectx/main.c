// SPDX-License-Identifier: GPL-2.0-only
/*
 * connectx roce|ib VIOLATIONS MEMORY QEMU [ARGUMENT]...: run QEMU with MEMORY
 * and the adapters, and append what the driver does wrong to VIOLATIONS.
 *
 * This process becomes QEMU, so that whoever started it can wait for it or end
 * it. Its child is the model, and ends when QEMU closes the sockets.
 */
#include <err.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "model.h"

struct arguments {
	char *words[128];
	size_t count;
};

__printf(3, 4) static void add_option(struct arguments *arguments, char *option, const char *format,
				      ...)
{
	va_list values;

	arguments->words[arguments->count++] = option;
	va_start(values, format);
	if (vasprintf(&arguments->words[arguments->count++], format, values) < 0)
		err(1, "%s", option);
	va_end(values);
}

/* Returns the model's end of a new connection, and QEMU's in @theirs. */
static int connect_to_qemu(int *theirs)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		err(1, "socketpair");
	*theirs = dup(ends[1]);
	close(ends[1]);
	return ends[0];
}

static void serve(struct model *model)
{
	struct pollfd sockets[1 + ADAPTERS] = { { .fd = model->qtest, .events = POLLIN } };
	char acknowledgements[4096];

	for (int i = 0; i < ADAPTERS; i++)
		sockets[1 + i] = (struct pollfd){ model->adapters[i].socket, POLLIN, 0 };

	while (poll(sockets, 1 + ADAPTERS, resend_what_is_due(model)) >= 0) {
		if (sockets[0].revents &&
		    read(model->qtest, acknowledgements, sizeof(acknowledgements)) <= 0)
			return;
		for (int i = 0; i < ADAPTERS; i++)
			if (sockets[1 + i].revents && !bus_serve(&model->adapters[i]))
				return;
	}
}

int main(int argc, char **argv)
{
	static struct model model;
	struct arguments qemu = {};
	int theirs[1 + ADAPTERS];
	pid_t child;

	if (argc < 5 || argc > 100)
		errx(2, "usage: connectx roce|ib VIOLATIONS MEMORY QEMU [ARGUMENT]...");
	model.ethernet = !strcmp(argv[1], "roce");
	model.violations = fopen(argv[2], "ae");
	if (!model.violations)
		err(1, "%s", argv[2]);

	for (int i = 4; i < argc; i++)
		qemu.words[qemu.count++] = argv[i];
	model.qtest = connect_to_qemu(&theirs[0]);
	add_option(&qemu, "-object", "memory-backend-memfd,id=ram,size=%s,share=on", argv[3]);
	add_option(&qemu, "-machine", "memory-backend=ram");
	add_option(&qemu, "-chardev", "socket,id=qtest,fd=%d", theirs[0]);
	add_option(&qemu, "-object", "qtest,id=msi,chardev=qtest,log=none");
	for (int i = 0; i < ADAPTERS; i++) {
		struct adapter *adapter = &model.adapters[i];

		adapter->model = &model;
		adapter->index = i;
		adapter->socket = connect_to_qemu(&theirs[1 + i]);
		bus_init(adapter);
		sma_init(adapter);
		qos_init(adapter);
		add_option(&qemu, "-device", "x-pci-proxy-dev,id=connectx%d,addr=%x,fd=%d", i,
			   FIRST_PCI_SLOT + i, theirs[1 + i]);
	}

	child = fork();
	if (child < 0)
		err(1, "fork");
	if (child) {
		execvp(argv[4], qemu.words);
		err(1, "%s", argv[4]);
	}
	for (int i = 0; i <= ADAPTERS; i++)
		close(theirs[i]);
	serve(&model);
	return 0;
}
