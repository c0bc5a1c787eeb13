// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <infiniband/umad_sm.h>
#include <stdio.h>
#include <unistd.h>

#include "kernel/schema.h"
#include "kernel/umad.h"
#include "sys/silence.h"

#define SYMBOL(function) DYNLIB_SYMBOL(umad, function)
#define TIMEOUT_MS 1000
#define RETRIES 2
#define PERMISSIVE_LID 0xffff

struct umad umad;

const char *umad_load(void)
{
	static const struct dynlib_symbol symbols[] = { UMAD_FUNCTIONS(SYMBOL) };
	static char problem[160];
	static bool has_tried;

	if (!has_tried)
		snprintf(problem, sizeof(problem), "%s",
			 dynlib_load("libibumad.so.3", symbols, ARRAY_SIZE(symbols)) ?: "");
	has_tried = true;
	return *problem ? problem : NULL;
}

static void write_question(void *buffer, const struct umad_question *question)
{
	struct umad_smp *mad = umad.umad_get_mad(buffer);

	*mad = (struct umad_smp){ .base_version = UMAD_BASE_VERSION,
				  .mgmt_class = question->class,
				  .class_version = question->class_version,
				  .method = UMAD_METHOD_GET,
				  .tid = htobe64(1),
				  .attr_id = htobe16(question->attribute),
				  .attr_mod = htobe32(question->modifier) };
	if (question->class == UMAD_CLASS_SUBN_DIRECTED_ROUTE) {
		mad->dr_slid = mad->dr_dlid = PERMISSIVE_LID;
		umad.umad_set_addr(buffer, PERMISSIVE_LID, 0, 0, 0);
	} else {
		umad.umad_set_addr(buffer, question->lid, 1, question->sl, (int)UMAD_QKEY);
	}
	umad.umad_set_pkey(buffer, question->pkey_index);
}

static int exchange(int port_id, const struct umad_question *question, struct umad_packet *reply)
{
	_Alignas(struct ib_user_mad) char buffer[sizeof(struct ib_user_mad) + sizeof(*reply)] = {
		0
	};
	int agent = umad.umad_register(port_id, question->class, question->class_version, 0, NULL);
	int length = sizeof(*reply), result;

	if (agent < 0)
		return agent;
	write_question(buffer, question);
	if (umad.umad_send(port_id, agent, buffer, length, TIMEOUT_MS, RETRIES))
		return -errno;
	/* The kernel answers in any case: with the reply, or with the request that timed out. */
	result = umad.umad_recv(port_id, buffer, &length, -1);
	memcpy(reply, umad.umad_get_mad(buffer), sizeof(*reply));
	return result < 0 ? result : -umad.umad_status(buffer);
}

/* The library gives one errno for every cause. */
static const char *explain(const struct device *device, uint32_t port, int err)
{
	struct nlmsghdr *request = device_request(device, port, RDMA_NLDEV_CMD_GET_CHARDEV);
	static char text[128];
	struct attrs reply;
	char path[64];

	mnl_attr_put_strz(request, ATTR(CHARDEV_TYPE), "umad");
	if (nldev_get(request, &reply))
		return "the kernel has no node for its management datagrams";
	snprintf(path, sizeof(path), "/dev/infiniband/%s",
		 attrs_string(&reply, ATTR(CHARDEV_NAME)) ?: "umad");
	snprintf(text, sizeof(text), "%s: %s", path,
		 strerror(access(path, R_OK | W_OK) ? errno : -err));
	return text;
}

int umad_ask(const struct device *device, uint32_t port, const struct umad_question *question,
	     struct umad_packet *reply, const char **reason)
{
	int saved_stderr, port_id, err;

	*reason = access("/sys/class/infiniband_mad", F_OK) ?
			  "/sys/class/infiniband_mad is absent; is ib_umad loaded?" :
			  umad_load();
	if (*reason)
		return -ENOENT;

	saved_stderr = silence_stderr();
	port_id = umad.umad_open_port(device->name, (int)port);
	err = port_id < 0 ? port_id : exchange(port_id, question, reply);
	if (port_id >= 0)
		umad.umad_close_port(port_id);
	restore_stderr(saved_stderr);
	if (err && err != -ETIMEDOUT)
		*reason = explain(device, port, err);
	return err;
}
