/* SPDX-License-Identifier: GPL-2.0-only */
/* A software ConnectX for the real mlx5 drivers. See docs/connectx.md. */
#ifndef CONNECTX_MODEL_H
#define CONNECTX_MODEL_H

#include <stdio.h>

#include "channel.h"
#include "layout.h"
#include "base/util.h"

#define ADAPTERS 2
#define MAX_OBJECTS (1 << 17)
#define PAGE_BYTES 4096UL
#define BAR_BYTES (32UL << 20)
#define FIRST_UAR 16
#define VECTORS 16
#define MAD_BYTES 256
#define EVENT_BYTES 28
#define CQE_BYTES 64
#define GID_BYTES 16
#define GIDS 16
#define DEFAULT_PKEY 0xffff
#define PERMISSIVE_LID 0xffff
#define MEMBERSHIPS 64

enum status {
	STATUS_OK = 0x0,
	STATUS_BAD_PARAMETER = 0x3,
	STATUS_BAD_RESOURCE = 0x5,
	STATUS_BUSY = 0x6,
	STATUS_LIMIT = 0x8,
	STATUS_BAD_STATE = 0x9,
	STATUS_BAD_INDEX = 0xa,
	STATUS_BAD_QP_STATE = 0x10,
};

enum kind {
	KIND_UCTX,
	KIND_UMEM,
	KIND_UAR,
	KIND_PD,
	KIND_EQ,
	KIND_CQ,
	KIND_QP,
	KIND_MKEY,
	KIND_Q_COUNTER,
	KIND_XRCD,
	KIND_TRANSPORT_DOMAIN,
	KIND_XRC_SRQ,
	KIND_RMP,
	KIND_XRQ,
	KIND_DCT,
	KIND_TIR,
	KIND_TIS,
	KIND_SQ,
	KIND_RQ,
	KIND_RQT,
	KIND_FLOW_COUNTER,
	KIND_FLOW_TABLE,
	KIND_FLOW_GROUP,
	KIND_FLOW_ENTRY,
	KINDS
};

enum event {
	EVENT_COMPLETION = 0x0,
	EVENT_PORT = 0x9,
	EVENT_COMMAND = 0xa,
	EVENT_PAGE_FAULT = 0xc,
	EVENT_INVALID_REQUEST = 0x10,
	EVENT_ACCESS_ERROR = 0x11,
	EVENT_LAST_WQE = 0x13,
	EVENT_DCT_DRAINED = 0x1c,
};

enum qp_state {
	QP_RESET = 0,
	QP_INIT = 1,
	QP_RTR = 2,
	QP_RTS = 3,
	QP_ERROR = 6
};
enum table_type {
	TABLE_RDMA_RX = 7,
	TABLE_RDMA_TX = 8,
	TABLE_TYPES = 256
};

struct traffic {
	u64 packets, bytes;
};

/* A list of pages, and where in them a queue begins. */
struct buffer {
	const u8 *pages;
	u64 page_size, offset;
};

/* Places in an object's uses[], after those that its create command fills in order. */
enum {
	USES_SHARED_QUEUE = 3,
	USES_BUFFER_UMEM,
	USES_RECORD_UMEM,
	USES
};

struct object {
	enum kind kind;
	u32 id;
	/* The command that made it; later commands update its context in place. */
	u8 *in;
	size_t in_size;
	/* What it names, none of which may be destroyed before it, and how many name it. */
	struct object *uses[USES];
	unsigned int users;
	/* Of a queue: its entries, and the address of its doorbell record. */
	struct buffer buffer;
	u64 record;
	union {
		struct {
			u32 produced, consumed;
			bool armed;
		} queue;
		struct {
			u16 sent, received, next_in_list;
			/* Of the oldest send, which has not been answered. */
			u8 timeouts, rnr_naks;
			bool awaits_ack;
			u64 resend_ns;
		} work;
		u8 *translations;
		struct {
			struct object **entries;
			u32 end;
		} table;
		struct traffic counted;
		u8 q_counts[SIZE_OF(query_q_counter_out)];
	};
};

struct command {
	u16 opcode, modifier;
	/* Both are padded with zeros, so that any layout can be laid over them. */
	u8 *in, *out;
	size_t in_size, out_size;
};

enum fault_kind {
	FAULT_NONE,
	FAULT_FAIL,
	FAULT_HOLD,
	FAULT_IGNORE
};

struct fault {
	enum fault_kind kind;
	u16 opcode;
	unsigned long skip;
};

#define PRIORITIES 8
#define PORT_COUNTERS 32

struct adapter {
	struct model *model;
	int index, socket;
	struct {
		u8 config[256];
		u32 vectors[VECTORS][4], pending;
		char request[CHANNEL_REQUEST_SIZE], *reply;
		size_t requested, reply_size, replied;
	} pci;
	struct {
		u64 address;
		unsigned long count;
		struct fault fault;
		u32 held_slots;
		u16 log[1024];
	} commands;
	u32 heartbeat;
	bool has_crashed, is_slow;
	char withheld[CHANNEL_REQUEST_SIZE];
	bool is_multiport;
	struct object *objects[KINDS][MAX_OBJECTS];
	u32 lowest_free[KINDS], highest[KINDS];
	u32 root_tables[TABLE_TYPES];
	/* The numbers that QP 0 and QP 1 really have. */
	u32 special_qps[2];
	struct traffic sent, received;
	u64 port_counts[PORT_COUNTERS][PRIORITIES];
	struct {
		u8 pfc, trust, priority_of_dscp[64];
		bool heeds_pause, sends_pause;
	} qos;
	u8 port_info[64], pkeys[4][64];
	u8 roce_addresses[GIDS][SIZE_OF(roce_addr_layout)];
	struct membership {
		u8 gid[GID_BYTES];
		u32 qpn; /* 0 if the place is free */
	} memberships[MEMBERSHIPS];
};

struct model {
	bool ethernet, unplugged, tolerates_late_queries;
	u16 down_reason;
	int qtest;
	u64 next_resend_ns; /* 0 if no QP waits */
	struct adapter adapters[ADAPTERS];
	struct {
		u64 address, size;
		u8 *map;
	} memory[8];
	FILE *violations;
	unsigned long violation_count;
};

static inline u64 node_guid(const struct adapter *adapter)
{
	return 0x0200000000000050 + 0x10UL * adapter->index;
}

static inline struct adapter *other_adapter(const struct adapter *adapter)
{
	return &adapter->model->adapters[!adapter->index];
}

/* bus.c */
void bus_init(struct adapter *adapter);
bool bus_serve(struct adapter *adapter);
u8 *guest_memory(struct adapter *adapter, u64 address, size_t size);
void interrupt(struct adapter *adapter, unsigned int vector);

/* registers.c */
u32 register_read(struct adapter *adapter, u32 offset);
void register_write(struct adapter *adapter, u32 offset, const u8 *value, size_t size);

/* commands.c */
typedef enum status handler_t(struct adapter *adapter, struct command *command);
const char *command_name(u16 opcode);
int command_opcode(const char *name);
enum status command_execute(struct adapter *adapter, struct command *command);
void commands_ring(struct adapter *adapter, u32 slots);
void commands_release(struct adapter *adapter);

/* objects.c */
#define USER_OF(in) GET(create_qp_in, in, uid)
__printf(3, 4) enum status
	refuse(struct adapter *adapter, enum status status, const char *format, ...);
struct object *object_find(struct adapter *adapter, enum kind kind, u64 id);
struct object *object_next(struct adapter *adapter, enum kind kind, struct object *previous);
struct object *object_named(struct adapter *adapter, enum kind kind, u64 id);
struct object *object_create(struct adapter *adapter, enum kind kind, struct command *command);
void object_use(struct object *user, size_t slot, struct object *used);
enum status object_destroy(struct adapter *adapter, struct object *object);
bool command_destroys(u16 opcode);
void objects_print(struct adapter *adapter, FILE *out);
handler_t create_or_destroy, query_context, disable_hca;

/* buffers.c */
enum status buffer_attach(struct adapter *adapter, struct object *queue);
u8 *buffer_at(struct adapter *adapter, const struct buffer *buffer, size_t offset, size_t size);

/* capabilities.c */
bool is_capability(const char *name);
handler_t query_capabilities, query_interface_steps;

/* qp.c */
#define QPC(qp, member) GET(create_qp_in, (qp)->in, qpc.member)
#define SET_QPC(qp, member, value) SET(create_qp_in, (qp)->in, qpc.member, value)
void qp_raise_event(struct adapter *adapter, enum event event, u32 number);
void qp_enter_error(struct adapter *adapter, struct object *qp);
void qps_print(struct adapter *adapter, FILE *out);
handler_t create_qp, modify_qp, drain_dct;

/* counter_sets.c */
bool qp_count(struct adapter *adapter, struct object *qp, const char *counter, u32 amount);
handler_t query_q_counter;

/* port.c */
enum {
	REGISTER_TRUST = 0x4002,
	REGISTER_DSCP = 0x4013,
	REGISTER_QOS_CAPABILITIES = 0x4019,
	REGISTER_MTU = 0x5003,
	REGISTER_SPEED = 0x5004,
	REGISTER_STATUS = 0x5006,
	REGISTER_FLOW_CONTROL = 0x5007,
	REGISTER_PORT_COUNTERS = 0x5008,
	REGISTER_DIAGNOSIS = 0x5031,
	REGISTER_PORT_CAPABILITIES = 0x507f,
	REGISTER_PCIE_COUNTERS = 0x9051,
	REGISTER_MANAGEMENT_CAPABILITIES = 0x907f,
	REGISTER_RESOURCE_DUMP = 0xc000,
};

void objects_forget_all(struct adapter *adapter);
void plug_cable(struct model *model, bool plugged);
handler_t query_vport_state, query_vport_context, query_vport_counter, access_register,
	query_vport_pkey, set_roce_address;

/* port_counters.c */
bool port_count(struct adapter *adapter, const char *counter, u64 amount, unsigned int priority);
void read_port_counters(const struct adapter *adapter, u16 register_id, const u8 *in, u8 *out);
handler_t query_congestion;

/* qos.c */
void qos_init(struct adapter *adapter);
void access_qos_register(struct adapter *adapter, u16 register_id, const u8 *given, u8 *out);

/* dump.c */
void dump_resource(struct adapter *adapter, const u8 *in, u8 *out);

/* flow_tables.c */
#define TABLE(table, member) GET(create_flow_table_in, (table)->in, flow_table_context.member)
enum {
	TABLE_MISSES_TO = 0,
	GROUP_TABLE = 0,
	ENTRY_GROUP = 0,
	ENTRY_COUNTER = 1
};
handler_t create_table, modify_table, destroy_table, set_root_table, create_group, set_entry,
	delete_entry, query_flow_counter;

/* steering.c */
struct packet {
	bool sent, congested, cnp, ipv6;
	u32 qpn;
};

void steer(struct adapter *adapter, const struct packet *packet, struct traffic traffic);
void steering_print_levels(struct adapter *adapter, FILE *out);
void steering_print(struct adapter *adapter, FILE *out);

/* queues.c */
struct object *event_queue(struct adapter *adapter, enum event event);
void raise_event(struct adapter *adapter, enum event event, u8 subtype, const u8 data[EVENT_BYTES]);
void event_doorbell(struct adapter *adapter, u32 eqn, u32 consumed, bool arm);
void post_completion(struct adapter *adapter, u64 cqn, u8 opcode, u8 cqe[CQE_BYTES]);
void completion_doorbell(struct adapter *adapter, u32 cqn, u32 consumed);

/* requester.c */
void qp_update_progress(struct adapter *adapter, struct object *qp);
void send_doorbell(struct adapter *adapter, u32 number);
/* Returns the milliseconds until it is next needed, or -1. */
int resend_what_is_due(struct model *model);

/* datagrams.c */
handler_t change_membership;

/* responder.c */
void flush_receives(struct adapter *adapter, struct object *qp);

/* sma.c */
void sma_init(struct adapter *adapter);
u16 sma_lid(const struct adapter *adapter);
void sma_follow_cable(struct adapter *adapter);
void sma_follow_speed(struct adapter *adapter);
/* A speed that is none from "FDR" to "XDR" is QDR. */
void sma_set_link(struct adapter *adapter, unsigned int lanes, const char *speed, const char *best);
void sma_forget_lid(struct adapter *adapter);
handler_t sma_answer;

enum port_change {
	PORT_DOWN = 1,
	PORT_ACTIVE = 4,
	PORT_INITIALIZED = 5,
	PORT_LID = 6,
	PORT_PKEY = 7,
	PORT_REREGISTER = 9,
};

void raise_port_event(struct adapter *adapter, enum port_change change);

/* control.c */
int control(struct adapter *adapter, char *request, FILE *out);

#endif
