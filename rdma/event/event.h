/* SPDX-License-Identifier: GPL-2.0-only */
/* Something that has happened, in the same form from every collector. */
#ifndef EVENT_EVENT_H
#define EVENT_EVENT_H

#include "kernel/device.h"
#include "mad/peer.h"

enum severity {
	SEVERITY_INFO,
	SEVERITY_NOTICE,  /* a fault has ended */
	SEVERITY_WARNING, /* a job may well survive it */
	SEVERITY_ERROR,
	SEVERITY_CRITICAL, /* no job on the device does */
};

#define INDEX_OMITTED (-1)
#define INDEX_UNKNOWN (-2) /* the device had gone before it could be asked */

struct event_link {
	int64_t index;
	uint32_t port; /* 0 for none */
	char name[DEVICE_NAME_SIZE];
};

struct event_count {
	const char *name;
	uint64_t count;
};

#define MOST_PEERS 64

struct peer_list {
	size_t count;
	bool has_more;
	struct mad_address addresses[MOST_PEERS];
};

/* A line of text is the event's fields, in order. */
struct event_field {
	enum event_field_type {
		EVENT_NUMBER,
		EVENT_HEX,
		EVENT_MICROSECONDS,
		EVENT_FLAG,
		EVENT_TEXT, /* "none" or null if it is NULL */
		EVENT_ADDRESS,
		EVENT_COUNTS,
		/* These have no key or value. They place a member of the event on the line. */
		EVENT_LINK,
		EVENT_PROCESS,
		EVENT_PEER,
		EVENT_TALLY, /* the count and the peers */
		EVENT_CAUSE,
		EVENT_MAD, /* with the process and the cause */
	} type;
	bool is_json_only;
	bool is_outcome;	    /* coloured if the event is an error */
	const char *key;	    /* without one it is only in text */
	const char *before, *after; /* text around the value, if not " KEY " and "" */
	union {
		uint64_t number;
		const char *text;
		struct mad_address address;
		const struct event_count *counts; /* the last has no name */
	};
};

#define EVENT_MAX_FIELDS 36

/* What it points to lasts only while it is being handed over. What does not apply is 0. */
struct event {
	const char *type; /* as in "[PORT_DOWN]" */
	enum severity severity;
	uint64_t time_ns; /* by the wall clock */
	struct event_link link;
	uint32_t pid, thread;
	const char *comm, *job;
	struct peer peer;
	const char *cause;
	const struct decoded_mad *mad;
	/* Equal in events of one type that tell of the same fault, though their causes name other numbers. */
	uint64_t fault;
	/* If it stands for several: how many, and their peers or those that are possible. */
	uint64_t count;
	const struct peer_list *peers;

	size_t field_count;
	struct event_field fields[EVENT_MAX_FIELDS];
};

/* It takes each once, and none that is empty. */
void peer_list_add(struct peer_list *list, const struct mad_address *address);

struct event_link event_link_of(const struct device *device, uint32_t port);

/* Member by member: clearing all the fields would cost more than the rest of a MAD's event. */
static inline void event_init(struct event *event, const char *type, enum severity severity,
			      uint64_t time_ns)
{
	event->type = type;
	event->severity = severity;
	event->time_ns = time_ns;
	event->link.index = INDEX_OMITTED;
	event->link.port = event->pid = event->thread = 0;
	event->link.name[0] = '\0';
	event->comm = event->job = event->cause = NULL;
	event->fault = event->count = 0;
	event->peers = NULL;
	event->peer = (struct peer){ 0 };
	event->mad = NULL;
	event->field_count = 0;
}

/* For what happens now, and whose line begins with its link. */
void event_init_at(struct event *event, const char *type, enum severity severity,
		   const struct event_link *link);

/* With all that it points to, in one block for free(). Its peers are left out. */
struct event *event_copy(const struct event *event);

/* Takes the members of a struct event_field. */
#define event_add(event, ...) \
	((event)->fields[(event)->field_count++] = (struct event_field){ .type = __VA_ARGS__ })
#define event_add_number(event, name, value) \
	event_add(event, EVENT_NUMBER, .key = (name), .number = (value))
#define event_add_hex(event, name, value) \
	event_add(event, EVENT_HEX, .key = (name), .number = (value))
#define event_add_text(event, name, value) \
	event_add(event, EVENT_TEXT, .key = (name), .text = (value))

#endif
