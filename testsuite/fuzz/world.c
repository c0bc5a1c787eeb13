// SPDX-License-Identifier: GPL-2.0-only
/* The program's calls to these names are renamed to fuzz_NAME; rules.mk reads the list here. */
#include <errno.h>
#include <fcntl.h>
#include <libmnl/libmnl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "harness.h"
#include "world.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

struct bytes input_file, kernel_tape;
FILE *world_output;

static uint32_t sequence;
static time_t seconds_slept;

static int refuse(int err)
{
	errno = err;
	return -1;
}

static int reopen(int fd, int flags)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return open(path, flags & ~(O_CREAT | O_EXCL | O_NOFOLLOW));
}

int fuzz_open(const char *path, int flags, ...)
{
	static int input, scratch;

	if (!input) {
		input = memfd_create(INPUT_FILE, 0);
		scratch = memfd_create(SCRATCH_FILE, 0);
	}
	if (!strcmp(path, SCRATCH_FILE))
		return reopen(scratch, flags);
	if (strcmp(path, INPUT_FILE) != 0 || (flags & O_ACCMODE) != O_RDONLY)
		return refuse(ENOENT);
	if (ftruncate(input, 0) || pwrite(input, input_file.data, input_file.size, 0) < 0)
		return -1;
	return reopen(input, flags);
}

FILE *fuzz_fopen(const char *path, const char *mode)
{
	int fd = fuzz_open(path, O_RDONLY);

	return fd < 0 ? NULL : fdopen(fd, "r");
}

/* Standard input and output under the name "-". */
int fuzz_dup(int fd)
{
	return refuse(EBADF);
}

int fuzz_getc(FILE *file)
{
	return file == stdin ? EOF : getc(file);
}

int fuzz_mkostemp(char *template, int flags)
{
	return refuse(EACCES);
}

int fuzz_unlink(const char *path)
{
	return refuse(EACCES);
}

int fuzz_fork(void)
{
	return refuse(EAGAIN);
}

int fuzz_setns(int fd, int type)
{
	return refuse(EPERM);
}

int fuzz_isatty(int fd)
{
	return 0;
}

ssize_t fuzz_write(int fd, const void *data, size_t size)
{
	if (fd == STDOUT_FILENO)
		return (ssize_t)fwrite(data, 1, size, world_output);
	return write(fd, data, size);
}

int fuzz_ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
	       const sigset_t *mask)
{
	/* Far too long, so that polling until a distant deadline soon ends. */
	if (timeout)
		seconds_slept += timeout->tv_sec + 10000;
	return 1;
}

int fuzz_clock_gettime(clockid_t clock, struct timespec *now)
{
	*now = (struct timespec){ .tv_sec = 1 + seconds_slept };
	return 0;
}

struct mnl_socket *fuzz_mnl_socket_open2(int protocol, int flags)
{
	errno = EPROTONOSUPPORT;
	return protocol == NETLINK_RDMA && kernel_tape.data ? (void *)&kernel_tape : NULL;
}

int fuzz_mnl_socket_close(struct mnl_socket *socket)
{
	return 0;
}

int fuzz_mnl_socket_bind(struct mnl_socket *socket, unsigned int groups, pid_t pid)
{
	return 0;
}

int fuzz_mnl_socket_setsockopt(const struct mnl_socket *socket, int type, void *value,
			       socklen_t size)
{
	return 0;
}

int fuzz_mnl_socket_get_fd(const struct mnl_socket *socket)
{
	static int null;

	return null = null ?: open("/dev/null", O_RDONLY);
}

ssize_t fuzz_mnl_socket_sendto(const struct mnl_socket *socket, const void *request, size_t size)
{
	sequence = ((const struct nlmsghdr *)request)->nlmsg_seq;
	return (ssize_t)size;
}

ssize_t fuzz_mnl_socket_recvfrom(const struct mnl_socket *socket, void *buffer, size_t room)
{
	struct nlmsghdr *message = buffer;
	size_t size;

	if (kernel_tape.size < sizeof(*message))
		return refuse(EIO);
	memcpy(message, kernel_tape.data, sizeof(*message));
	size = MIN(MAX(message->nlmsg_len, sizeof(*message)), MIN(kernel_tape.size, room));
	memcpy(message, kernel_tape.data, size);
	message->nlmsg_seq = sequence;
	kernel_tape.data += size;
	kernel_tape.size -= size;
	return (ssize_t)size;
}

int fuzz_recvmmsg(int fd, struct mmsghdr *headers, unsigned int count, int flags,
		  struct timespec *timeout)
{
	const struct iovec *slot = headers->msg_hdr.msg_iov;
	ssize_t size = fuzz_mnl_socket_recvfrom(NULL, slot->iov_base, slot->iov_len);

	headers->msg_len = size;
	return size < 0 ? -1 : 1;
}

/* NOLINTEND(misc-unused-parameters) */
