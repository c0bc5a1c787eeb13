// SPDX-License-Identifier: GPL-2.0-only
/* connectx [-1] WHAT...: in a guest of 'lab --mlx5', pass a request to the model. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "../models/connectx/channel.h"

static int open_channel(int adapter)
{
	char path[64];
	int channel;

	snprintf(path, sizeof(path), "/sys/bus/pci/devices/0000:00:%02x.0/config",
		 FIRST_PCI_SLOT + adapter);
	channel = open(path, O_RDWR);
	if (channel < 0 || flock(channel, LOCK_EX))
		err(2, "%s", path);
	return channel;
}

static void send_request(int channel, char **words)
{
	char request[CHANNEL_REQUEST_SIZE] = "";
	size_t length = 0;

	for (; *words; words++) {
		length += snprintf(request + length, sizeof(request) - length, "%s%s", *words,
				   words[1] ? " " : "");
		if (length >= sizeof(request))
			errx(2, "the request is too long");
	}
	for (size_t at = 0; at <= length; at += 4)
		if (pwrite(channel, request + at, 4, CHANNEL_REQUEST) != 4)
			err(2, "write to the model");
}

static int print_reply(int channel)
{
	char word[5] = "";
	int status = -1;

	do {
		const char *text = word;

		if (pread(channel, word, 4, CHANNEL_REPLY) != 4)
			err(2, "read from the model");
		if (status < 0)
			status = *text++ - '0';
		fputs(text, status ? stderr : stdout);
	} while (strlen(word) == 4);
	return status;
}

int main(int argc, char **argv)
{
	int second = argc > 1 && !strcmp(argv[1], "-1");
	int channel = open_channel(second);

	send_request(channel, argv + 1 + second);
	return print_reply(channel);
}
