// SPDX-License-Identifier: GPL-2.0-only
/* MADs from a kernel that has the series' netlink interface. */
#include <errno.h>

#include "out/diag.h"
#include "kernel/nldev.h"
#include "cmd/snoop/source.h"
#include "uapi/rdma/mad_snoop.h"

#define SNOOP(name) RDMA_MAD_SNOOP_ATTR_##name

/* The kernel doubles this, and charges about 1 KiB for a MAD. */
#define QUEUE_BYTES (16 << 20)

#define PAUSED 1

static const struct attr_schema schema = { {
	[SNOOP(VERSION)] = ATTR_U32,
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

static struct {
	struct netlink socket;
	record_handler *handler;
	void *context;
} capture;

static bool parse(struct attrs *attrs, const struct nlmsghdr *message, unsigned int command)
{
	return message->nlmsg_type == NLDEV_MESSAGE_TYPE(command) &&
	       !attrs_parse(attrs, &schema, mnl_nlmsg_get_payload(message),
			    mnl_nlmsg_get_payload_len(message));
}

static int check_version(const struct nlmsghdr *message, void *context __maybe_unused)
{
	struct attrs attrs;

	if (parse(&attrs, message, RDMA_MAD_SNOOP_CMD_VERSION) &&
	    attrs_uint(&attrs, SNOOP(VERSION)))
		return 0;
	return -EPROTO;
}

int netlink_source_probe(void)
{
	return nldev_talk(nldev_request(RDMA_MAD_SNOOP_CMD_VERSION), check_version, NULL);
}

static struct nlmsghdr *subscription(const struct mad_filter *filter)
{
	struct nlmsghdr *request = nldev_request(RDMA_MAD_SNOOP_CMD_SUBSCRIBE);

	request->nlmsg_flags |= NLM_F_ACK;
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

static void source_close(void)
{
	netlink_close(&capture.socket);
}

static int source_open(const struct query *query, record_handler *handler, void *context)
{
	int err;

	capture.handler = handler;
	capture.context = context;
	if (nldev_open(&capture.socket))
		return -1;
	netlink_grow_queue(&capture.socket, QUEUE_BYTES);
	err = netlink_talk(&capture.socket, subscription(&query->filter), NULL, NULL) ?:
		      netlink_listen(&capture.socket);
	if (!err)
		return 0;
	source_close();
	return nldev_fail(err, NULL, "subscribe to MADs");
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
static int take_event(const struct nlmsghdr *message, void *context __maybe_unused)
{
	union record_buffer buffer;
	struct mad_record *record = &buffer.record;
	const struct nlattr *data;
	struct attrs attrs;
	uint64_t type;

	if (!parse(&attrs, message, RDMA_MAD_SNOOP_CMD_EVENT))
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
	};
	strncat(record->device_name, attrs_string(&attrs, SNOOP(DEV_NAME)) ?: "",
		sizeof(record->device_name) - 1);
	/* What arrives has not been validated, and may be shorter than a header. */
	memset(record->data, 0, MAD_HEAD_SIZE);
	memcpy(record->data, attr_data(data), record->length);
	return capture.handler(record, capture.context) ? 0 : PAUSED;
}

static int source_fd(void)
{
	return netlink_fd(&capture.socket);
}

static int source_read(void)
{
	int result;

	do
		result = netlink_receive(&capture.socket, take_event, NULL);
	while (!result);
	return result == PAUSED || result == -EAGAIN ? 0 : nldev_fail(result, NULL, "read MADs");
}

/* Unacknowledged, since the answer would come behind the events that are still to be shown. */
static void source_stop(void)
{
	netlink_send(&capture.socket, nldev_request(RDMA_MAD_SNOOP_CMD_UNSUBSCRIBE));
}

static uint64_t source_dropped(void)
{
	return netlink_drops(&capture.socket);
}

const struct source netlink_source = {
	.name = "netlink",
	.open = source_open,
	.fd = source_fd,
	.read = source_read,
	.stop = source_stop,
	.dropped = source_dropped,
	.close = source_close,
};
