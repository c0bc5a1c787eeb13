// SPDX-License-Identifier: GPL-2.0-only
/* MADs from a kernel that has the series' netlink interface. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "collect/mad/source.h"
#include "kernel/fixes.h"
#include "mad/frame.h"
#include "scope/scope.h"
#include "uapi/rdma/mad_snoop.h"
#include "uapi/rdma/nldev.h"

#define SNOOP(name) RDMA_MAD_SNOOP_ATTR_##name

/* The kernel doubles this, and charges about 1 KiB for a MAD. */
#define QUEUE_BYTES (16 << 20)

#define PAUSED 1

static const struct attr_schema schema = { {
	[SNOOP(DEV_INDEX)] = ATTR_U32,
	[SNOOP(PORT)] = ATTR_U32,
	[SNOOP(QP)] = ATTR_U8,
	[SNOOP(DEV_NAME)] = ATTR_STRING,
	[SNOOP(EVENT)] = ATTR_U8,
	[SNOOP(TIME)] = ATTR_U64,
	[SNOOP(DATA)] = ATTR_BYTES,
	[SNOOP(REMOTE_QPN)] = ATTR_U32,
	[SNOOP(SLID)] = ATTR_U32,
	[SNOOP(DLID)] = ATTR_U32,
	[SNOOP(SGID)] = ATTR_BYTES,
	[SNOOP(DGID)] = ATTR_BYTES,
	[SNOOP(ERROR)] = ATTR_U32,
	[SNOOP(POSTED)] = ATTR_U64,
	[SNOOP(PID)] = ATTR_U32,
	[SNOOP(COMM)] = ATTR_STRING,
} };

static const struct {
	enum mad_direction direction;
	enum mad_event event;
} events[] = {
	[RDMA_MAD_SNOOP_SENT] = { MAD_TX, MAD_EVENT_MAD },
	[RDMA_MAD_SNOOP_RECEIVED] = { MAD_RX, MAD_EVENT_MAD },
	[RDMA_MAD_SNOOP_TIMED_OUT] = { MAD_TX, MAD_EVENT_TIMEOUT },
	[RDMA_MAD_SNOOP_SEND_FAILED] = { MAD_TX, MAD_EVENT_SEND_ERROR },
};

struct netlink_source {
	struct source source;
	struct kernel *kernel;
	struct netlink socket;
	struct netlink_batch batch;
};

static struct nlmsghdr *subscription(struct kernel *kernel, const struct mad_filter *filter)
{
	struct nlmsghdr *request = nldev_request(kernel, RDMA_MAD_SNOOP_CMD_SUBSCRIBE);

	if (filter->class_mask) {
		mnl_attr_put_u8(request, SNOOP(CLASS), filter->class);
		mnl_attr_put_u8(request, SNOOP(CLASS_MASK), filter->class_mask);
	}
	if (filter->tests & MAD_FILTER_DEVICE)
		mnl_attr_put_u32(request, SNOOP(DEV_INDEX), filter->device_index);
	if (filter->tests & MAD_FILTER_PORT)
		mnl_attr_put_u32(request, SNOOP(PORT), filter->port);
	if (filter->tests & MAD_FILTER_QP)
		mnl_attr_put_u8(request, SNOOP(QP), filter->qp);
	if (filter->tests & MAD_FILTER_VERSION)
		mnl_attr_put_u8(request, SNOOP(CLASS_VERSION), filter->version);
	if (filter->tests & MAD_FILTER_ATTR)
		mnl_attr_put_u16(request, SNOOP(ATTR_ID), filter->attr);
	if (filter->tests & MAD_FILTER_OUI)
		mnl_attr_put_u32(request, SNOOP(OUI), filter->oui);
	if (filter->tests & MAD_FILTER_ERRORS)
		mnl_attr_put(request, SNOOP(ERRORS), 0, "");
	return request;
}

static struct mad_address read_address(const struct attrs *attrs, unsigned int lid_type,
				       unsigned int gid_type)
{
	const struct nlattr *gid = attrs_get(attrs, gid_type);
	struct mad_address address = {
		.lid = attrs_uint(attrs, lid_type),
		.has_lid = attrs_get(attrs, lid_type) != NULL,
		.has_gid = gid && attr_length(gid) == sizeof(address.gid),
	};

	if (address.has_gid)
		memcpy(address.gid, attr_data(gid), sizeof(address.gid));
	return address;
}

/* What a later kernel may add, it is right to pass over. */
static int take_event(const struct nlmsghdr *message, void *context)
{
	const struct source *source = context;
	union record_buffer buffer;
	struct mad_record *record = &buffer.record;
	const struct nlattr *data;
	struct attrs attrs;
	uint64_t type;

	if (message->nlmsg_type != NLDEV_MESSAGE_TYPE(RDMA_MAD_SNOOP_CMD_EVENT) ||
	    attrs_parse(&attrs, &schema, mnl_nlmsg_get_payload(message),
			mnl_nlmsg_get_payload_len(message)))
		return 0;
	data = attrs_get(&attrs, SNOOP(DATA));
	type = attrs_uint(&attrs, SNOOP(EVENT));
	if (!data || type >= ARRAY_SIZE(events))
		return 0;

	*record = (struct mad_record){
		.time_ns = attrs_uint(&attrs, SNOOP(TIME)),
		.origin.device_index = attrs_uint(&attrs, SNOOP(DEV_INDEX)),
		.origin.port = attrs_uint(&attrs, SNOOP(PORT)),
		.origin.qp = attrs_uint(&attrs, SNOOP(QP)),
		.origin.direction = events[type].direction,
		.origin.event = events[type].event,
		.error = (int32_t)attrs_uint(&attrs, SNOOP(ERROR)),
		.remote_qpn = attrs_uint(&attrs, SNOOP(REMOTE_QPN)),
		.length = MIN(attr_length(data), MAD_MAX_SIZE),
		.source = read_address(&attrs, SNOOP(SLID), SNOOP(SGID)),
		.destination = read_address(&attrs, SNOOP(DLID), SNOOP(DGID)),
		.process.pid = attrs_uint(&attrs, SNOOP(PID)),
	};
	if (type == RDMA_MAD_SNOOP_SENT)
		record->time_ns = attrs_uint(&attrs, SNOOP(POSTED)) ?: record->time_ns;
	strncat(record->process.comm, attrs_string(&attrs, SNOOP(COMM)) ?: "",
		sizeof(record->process.comm) - 1);
	strncat(record->device_name, attrs_string(&attrs, SNOOP(DEV_NAME)) ?: "",
		sizeof(record->device_name) - 1);
	/* What arrives has not been validated, and may be shorter than a header. */
	memset(record->data, 0, MAD_HEAD_SIZE);
	memcpy(record->data, attr_data(data), record->length);
	return source->handler(record, source->context) ? 0 : PAUSED;
}

static int source_read(void *source)
{
	static const struct name cures[] = {
		{ EACCES,
		  "The security policy does not let this process manage the subnet of a port that it listens to." },
		{ 0 },
	};
	struct netlink_source *netlink = source;
	int result;

	do
		result = netlink_receive_batched(&netlink->socket, &netlink->batch, take_event,
						 source);
	while (!result);
	return result == PAUSED || result == -EAGAIN ?
		       0 :
		       nldev_fail(netlink->kernel, result, cures, "read MADs");
}

/* Unacknowledged, since the answer would come behind the events that are still to be shown. */
static void source_stop(void *source)
{
	struct netlink_source *netlink = source;

	netlink_send(&netlink->socket,
		     nldev_request(netlink->kernel, RDMA_MAD_SNOOP_CMD_UNSUBSCRIBE));
}

static int source_set_filter(void *source, const struct mad_filter *filter)
{
	struct netlink_source *netlink = source;

	source_stop(source);
	return netlink_send(&netlink->socket, subscription(netlink->kernel, filter));
}

static uint64_t source_dropped(void *source)
{
	return netlink_drops(&((struct netlink_source *)source)->socket);
}

static void source_close(void *source)
{
	netlink_close(&((struct netlink_source *)source)->socket);
	free(source);
}

static struct source *subscribe(struct kernel *kernel, const struct mad_filter *filter)
{
	struct netlink_source *netlink = zeroed(sizeof(*netlink));
	struct netlink *socket = &netlink->socket;
	struct nlmsghdr *request = subscription(kernel, filter);
	int err = netlink_open(socket, NETLINK_RDMA);

	request->nlmsg_flags |= NLM_F_ACK;
	netlink->kernel = kernel;
	if (!err)
		netlink_grow_queue(socket, QUEUE_BYTES);
	err = err ?: netlink_talk(socket, request, NULL, NULL);
	if (err) {
		nldev_fail(kernel, err, NULL, "subscribe to MADs");
		source_close(&netlink->source);
		return NULL;
	}
	netlink->source = (struct source){ netlink_fd(socket), source_read,
					   source_stop,	       source_dropped,
					   source_close,       .set_filter = source_set_filter };
	return &netlink->source;
}

struct source *netlink_source_start(struct kernel *kernel, const struct mad_filter *filter,
				    bool is_small __maybe_unused, char reason[PROBE_REASON_SIZE])
{
	int revision = kernel_fixes(kernel);

	if (revision > FIXES_NONE)
		return subscribe(kernel, filter);
	if (revision < 0)
		snprintf(reason, PROBE_REASON_SIZE,
			 "cannot ask the kernel whether it can snoop MADs: %s",
			 strerror(-revision));
	else
		snprintf(
			reason, PROBE_REASON_SIZE,
			"this kernel cannot snoop MADs over netlink, which takes the patches that come with this program; use 'via bpf'");
	return NULL;
}
