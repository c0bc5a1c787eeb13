/* SPDX-License-Identifier: GPL-2.0-only */
/* The checks of a node, and what they find. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "counters/sampler.h"
#include "kernel/dcb.h"
#include "kernel/ip_addresses.h"
#include "kernel/pci.h"
#include "mad/address.h"
#include "sys/loop.h"

/* In the order in which they run. Each is the struct check NAME_check, in NAME.c or NAME/. */
/* clang-format off */
#define CHECKS(each)     \
	each(state)      \
	each(sa)         \
	each(gid)        \
	each(pkey)       \
	each(verbs)      \
	each(memory)     \
	each(rdma_cm)    \
	each(speed)      \
	each(pcie)       \
	each(encryption) \
	each(qos)        \
	each(rails)      \
	each(expected)   \
	each(gpudirect)  \
	each(peer)       \
	each(link)       \
	each(errors)
/* clang-format on */

#define CHECK_THE_CABLE "Check the cable and the port at its other end."
#define POWER_CYCLE "Power the node off and on, and reseat the adapter if it happens again."
#define READ_THE_LOG "Look for the driver's messages in the kernel's log."

enum level {
	LEVEL_OK,
	LEVEL_UNCHECKED,
	LEVEL_WARNING,
	LEVEL_FAIL,
};

struct finding {
	const char *check;
	enum level level;
	char cause[384], cure[256];
	bool is_news; /* shown without -v, though all is well */
	/* These are for JSON, and 0 or "" unless they apply. */
	int gid_index; /* or -1 */
	char peer[ADDRESS_TEXT_SIZE];
	uint64_t round_trip_ns;
};

struct peer_address {
	uint8_t ip[GID_SIZE];
	char zone[IF_NAMESIZE];
};

/* What the site has asked for. What it has not is 0. */
struct expectations {
	struct scope *links;
	size_t link_count;
	uint64_t ports, megabits, mtu;
	bool is_strict;
	bool shows_policy; /* under -v; it is not judged, and so is not read otherwise */
	struct peer_address *peers;
	size_t peer_count;
	uint64_t timeout_ns;
};

/* A port, a link that was named and does not exist, or the node as a whole. */
struct checked_port {
	struct checked_node *node;
	char device_name[DEVICE_NAME_SIZE]; /* "" for the node */
	uint32_t number;
	struct finding *findings;
	size_t count;

	const struct device *device; /* NULL unless it is a port */
	struct port *port;
	bool is_in_use; /* if not, only its state is reported */
	bool may_come_up;
	struct pci_place place;
	int place_error;
	struct dcb dcb; /* from the check of qos on */
	bool has_dcb;
	const struct counter_set *counters; /* in at_end(); NULL unless they were read twice */
};

struct checked_node {
	struct kernel *kernel;
	const struct expectations *expected;
	struct loop *loop; /* to sleep in */
	const char *check; /* the name of the one that is running */
	struct checked_port **ports, whole;
	size_t count;
	struct ip_addresses addresses;
	int addresses_error;
	struct sampler sampler;
	uint64_t sampled_ns;
};

/* It has one or more of these. The first two may run again and again, while the command waits. */
struct check {
	void (*of_port)(struct checked_port *checked);
	void (*of_node)(struct checked_node *node);
	void (*at_end)(struct checked_node *node);
	bool needs_link; /* on a port that is down it would only repeat that */
	bool needs_counters;
};

#define DECLARE_CHECK(name) extern const struct check name##_check;
CHECKS(DECLARE_CHECK)

/* For checks. The result is valid until the next finding. */
struct finding *found(struct checked_port *checked, enum level level, const char *cause, ...)
	__printf(3, 4);
void cure(struct finding *finding, const char *format, ...) __printf(2, 3);

static inline bool speaks(const struct checked_port *checked, const char *protocol)
{
	return !strcmp(checked->device->protocol, protocol);
}

/* The next port in use, from @place on, or NULL. */
struct checked_port *next_port(const struct checked_node *node, size_t *place, bool must_be_up);

/* NOLINTBEGIN(bugprone-macro-parentheses): @each is declared. */
#define for_ports(each, node, must_be_up)                                            \
	for (size_t each##_place = 0, each##_once = 1; each##_once; each##_once = 0) \
		for (struct checked_port * each;                                     \
		     (each = next_port(node, &each##_place, must_be_up));)
/* NOLINTEND(bugprone-macro-parentheses) */
#define for_each_port_in_use(each, node) for_ports(each, node, false)
#define for_each_working_port(each, node) for_ports(each, node, true)

/* The first that fails it, or NULL. */
const struct finding *failure_of(const struct checked_port *checked);

#endif
