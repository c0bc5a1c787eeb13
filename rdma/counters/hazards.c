// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "counters/hazards.h"
#include "counters/sampler.h"
#include "kernel/each_object.h"
#include "kernel/fixes.h"
#include "kernel/netns_mode.h"
#include "kernel/offload.h"
#include "kernel/port.h"
#include "kernel/schema.h"
#include "print/diag.h"
#include "scope/scope.h"
#include "sys/kernel_version.h"

#define PATCHES "use the patches that come with this program"

/* In the driver's order. A set of them is a mask. */
static const char *const names[] = { "cc_rx_ce_pkts",	"cc_rx_cnp_pkts", "cc_tx_cnp_pkts",
				     "rdma_tx_packets", "rdma_tx_bytes",  "rdma_rx_packets",
				     "rdma_rx_bytes" };

enum {
	RX_CE = 1 << 0, /* which every mlx5 port has */
	TX_CNP = 1 << 2,
	TX_TRAFFIC = 3 << 3,
	RX_TRAFFIC = 3 << 5,
	TRANSMIT = TX_CNP | TX_TRAFFIC,
	TRAFFIC = TX_TRAFFIC | RX_TRAFFIC, /* which came with per-QP optional counters */
};

struct facts {
	const struct target *target;
	unsigned int supported, enabled, wanted;
	int fixes;
	unsigned int bound; /* that the device's QPs have rules for */
	bool has_bound_qps; /* on this port */
};

static unsigned int mask_of(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(name, names[i]))
			return 1U << i;
	return 0;
}

static const char *first_of(unsigned int mask)
{
	return names[__builtin_ctz(mask)];
}

/* Bytes and packets share their rules. */
static unsigned int with_shared(unsigned int mask)
{
	return mask | (mask & TX_TRAFFIC ? TX_TRAFFIC : 0) | (mask & RX_TRAFFIC ? RX_TRAFFIC : 0);
}

static void note_bound(const struct attrs *counter, const struct counter_qps *qps __maybe_unused,
		       void *context)
{
	const struct nlattr *table = attrs_get(counter, ATTR(STAT_HWCOUNTERS));
	struct facts *facts = context;
	const char *name;
	uint64_t value;

	facts->has_bound_qps |= attrs_uint(counter, ATTR(PORT_INDEX)) == facts->target->port;
	if (!table)
		return;
	attr_for_each_nested(entry, table)
		if (counter_entry(entry, &name, &value))
			facts->bound |= mask_of(name);
}

static int read_bound(struct facts *facts)
{
	const struct dump dump = { .kind = &qp_counter_kind, .device = facts->target->device };
	int err = facts->fixes < FIXES_COUNTING && facts->supported & TRAFFIC ?
			  dump_each(&dump, note_bound, facts) :
			  0;

	/* An unpatched kernel cannot list a counter that has thousands of QPs. */
	if (err != -EMSGSIZE)
		return err;
	facts->bound = facts->supported;
	facts->has_bound_qps = true;
	return 0;
}

/* Another driver has none of these faults. */
static int read_facts(struct facts *facts, const struct target *target,
		      const struct optional_counters *all)
{
	*facts = (struct facts){ .target = target, .fixes = FIXES_COUNTING };
	for (size_t i = 0; i < all->count; i++) {
		unsigned int mask = mask_of(all->counter[i].name);

		facts->supported |= mask;
		facts->enabled |= all->counter[i].enabled ? mask : 0;
		facts->wanted |= all->counter[i].wanted ? mask : 0;
	}
	if (facts->supported & RX_CE)
		facts->fixes = kernel_fixes(target->device->kernel);
	else
		facts->enabled = facts->wanted = 0;
	return MIN(facts->fixes, 0);
}

static int read_present_facts(struct facts *facts, const struct target *target)
{
	struct optional_counters all;
	int err = optional_load(target, &all);

	if (counters_are_lacking(target, err))
		err = 0;
	err = err ?: read_facts(facts, target, &all);
	free(all.counter);
	return err;
}

static int find_offload(const struct target *target, unsigned int counters, const char **protocol)
{
	struct port port = { 0 };
	uint32_t netdev_index;
	int err;

	*protocol = NULL;
	if (!(counters & TRANSMIT) || strcmp(target->device->protocol, "roce") != 0)
		return 0;
	err = port_read(&port, target->device, target->port, 0, NULL);
	netdev_index = err ? 0 : attrs_uint(&port.reply.attrs, ATTR(NDEV_INDEX));
	port_free(&port);
	return err ?: netdev_index ? offload_find(netdev_index, protocol) : IN_OTHER_NAMESPACE;
}

#define TELL(part, ...) snprintf(hazard->part, sizeof(hazard->part), __VA_ARGS__)

static int bypasses_encryption(const struct facts *facts, unsigned int counters,
			       struct hazard *hazard)
{
	const char *protocol;
	int err = find_offload(facts->target, facts->fixes < FIXES_COUNTING ? counters : 0,
			       &protocol);

	if (!protocol)
		return err;
	TELL(cause,
	     "The port has %s offload, and on this kernel the packets that %s counts bypass it.",
	     protocol, first_of(counters & TRANSMIT));
	TELL(cure,
	     "Do without rdma_tx_packets, rdma_tx_bytes and cc_tx_cnp_pkts, for bound QPs too, or " PATCHES
	     ".");
	return HAZARD;
}

static int mixes_ports(const struct facts *facts, unsigned int counters, struct hazard *hazard)
{
	if (facts->fixes >= FIXES_COUNTING || facts->target->device->port_count == 1 ||
	    !(counters & TRAFFIC))
		return 0;
	TELL(cause, "The device has several ports, and %s cannot tell them apart.",
	     first_of(counters & TRAFFIC));
	TELL(cure, "'statistic watch' has the bytes of each port without it.");
	return HAZARD;
}

/* Upstream's driver stores each value as if the device had every counter ahead of it. */
static int overruns(const struct facts *facts, unsigned int counters, struct hazard *hazard)
{
	unsigned int lacking = __builtin_ctz(~facts->supported);
	unsigned int misplaced = counters >> lacking << lacking;
	/* Before Linux 6.15 the series brings per-QP counters of its own. */
	bool is_upstreams = facts->fixes == FIXES_NONE || kernel_is_at_least(6, 15);

	if (facts->fixes >= FIXES_COUNTING || !is_upstreams || !(facts->supported & TRAFFIC) ||
	    !misplaced)
		return 0;
	TELL(cause,
	     "The device lacks %s, so this kernel would write a bound QP's %s to the wrong memory.",
	     names[lacking], first_of(misplaced));
	TELL(cure,
	     "Disable that counter, use auto mode without optional counters, or " PATCHES ".");
	return HAZARD;
}

/* The driver holds a table for the first port that needs it, and lets go of it for each. */
static int shares_tables(const struct facts *facts, unsigned int counters, struct hazard *hazard)
{
	if (facts->fixes >= FIXES_CRASHES || facts->target->device->port_count == 1 ||
	    !(facts->supported & TRAFFIC) || !counters)
		return 0;
	TELL(cause,
	     "The device has several ports, and binding a QP with %s can then crash this kernel.",
	     first_of(counters));
	TELL(cure,
	     "Disable that counter, use auto mode without optional counters, or " PATCHES ".");
	return HAZARD;
}

/* It also loses count of a table that is enabled again, and has no lock against a bind. */
static int crashes(const struct facts *facts, bool binds, struct precautions *precautions,
		   struct hazard *hazard)
{
	unsigned int in_use = with_shared(facts->bound) &
			      ~with_shared(facts->enabled & facts->wanted);
	unsigned int again = facts->wanted & in_use;

	if (facts->fixes >= FIXES_CRASHES || !(facts->supported & TRAFFIC))
		return 0;
	precautions->pauses_auto_mode = binds;
	precautions->cannot_be_undone = facts->enabled & in_use;
	if (!again && !(binds && facts->has_bound_qps))
		return 0;

	if (again) {
		TELL(cause,
		     "QPs are bound with the rules of %s, and enabling it under them can crash this kernel.",
		     first_of(again));
		TELL(cure, "Unbind those that 'statistic qp show' lists with it, or " PATCHES ".");
	} else {
		TELL(cause,
		     "Auto mode is binding QPs, and a change during a bind can crash this kernel.");
		TELL(cure, "Run 'statistic qp set mode off' first, or " PATCHES ".");
	}
	return HAZARD;
}

int hazard_of_change(const struct target *target, const struct optional_counters *all, bool binds,
		     struct precautions *precautions, struct hazard *hazard)
{
	struct facts facts;
	int result = read_facts(&facts, target, all);
	unsigned int added = facts.wanted & ~facts.enabled, for_qps;

	*precautions = (struct precautions){ 0 };
	if (result || facts.wanted == facts.enabled)
		return result;
	result = read_bound(&facts);
	/* A bound QP gets them too, if firmware refuses to unbind it. */
	for_qps = binds || facts.has_bound_qps ? added : 0;
	result = result ?: bypasses_encryption(&facts, added, hazard);
	result = result ?: mixes_ports(&facts, added, hazard);
	result = result ?: overruns(&facts, for_qps, hazard);
	result = result ?: shares_tables(&facts, for_qps, hazard);
	result = result ?: crashes(&facts, binds, precautions, hazard);
	if (!result && facts.fixes >= FIXES_COUNTING)
		result = find_offload(target, added, &precautions->uncounted_offload);
	return result == IN_OTHER_NAMESPACE && facts.fixes >= FIXES_COUNTING ? 0 : result;
}

static int check_binding(const struct facts *facts, unsigned int counters, struct hazard *hazard)
{
	if (!(facts->supported & TRAFFIC))
		return 0;
	return bypasses_encryption(facts, counters, hazard) ?:
		       overruns(facts, counters, hazard)    ?:
							      shares_tables(facts, counters, hazard);
}

int hazard_of_counting(const struct target *target, const struct optional_counters *all,
		       struct hazard *hazard)
{
	struct facts facts;

	return read_facts(&facts, target, all)					  ?:
		       mixes_ports(&facts, facts.wanted & ~facts.enabled, hazard) ?:
		       check_binding(&facts, facts.wanted, hazard);
}

int hazard_of_binding(const struct target *target, struct hazard *hazard)
{
	struct facts facts;

	return read_present_facts(&facts, target) ?: check_binding(&facts, facts.enabled, hazard);
}

int hazard_to_encryption(const struct target *target, struct hazard *hazard)
{
	struct facts facts;
	int err = read_present_facts(&facts, target);

	if (err || facts.fixes >= FIXES_COUNTING)
		return err;
	return read_bound(&facts) ?:
				    bypasses_encryption(&facts, facts.enabled | facts.bound, hazard);
}

const char *hazard_doubt(int err)
{
	return err == IN_OTHER_NAMESPACE ? "the port's interface is not in this network namespace" :
					   strerror(-err);
}

int hazard_fail(const struct target *target, int result, const struct hazard *hazard,
		const char *action)
{
	if (result == HAZARD)
		return fail("Refusing to %s %s/%u. %s %s", action, target->device->name,
			    target->port, hazard->cause, hazard->cure);
	if (result == IN_OTHER_NAMESPACE)
		return fail(
			"Refusing to %s %s/%u. On this kernel counted packets bypass IPsec and MACsec offload, and %s. Run it in that of the interface, or " PATCHES
			".",
			action, target->device->name, target->port, hazard_doubt(result));
	target_fail(target, result, NULL, action);
	return -1;
}
