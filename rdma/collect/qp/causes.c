// SPDX-License-Identifier: GPL-2.0-only
#include "collect/qp/causes.h"
#include "kernel/gids.h"

#define ENDLESS_RETRIES 7

#define SYMPTOMS_OF_SILENCE (SYMPTOM_TIMEOUT | SYMPTOM_TIMEOUTS_EXCEEDED)
/* These show that packets got through. */
#define SYMPTOMS_OF_REFUSAL                                                         \
	(SYMPTOM_NOT_READY_EXCEEDED | SYMPTOM_ACCESS_REFUSED | SYMPTOM_BAD_ACCESS | \
	 SYMPTOM_TOO_LONG)

static const char *meaning(const struct qp_failure *failure, unsigned int symptoms,
			   struct cause *cause)
{
	cause->format = symptoms_meaning(failure->symptoms & symptoms);
	return cause->format;
}

/* The counters are the port's, so QPs that fail together show each other's symptoms. */
static bool is_mixed(const struct qp_failure *failure)
{
	static const unsigned int faults[] = { SYMPTOM_TIMEOUTS_EXCEEDED,
					       SYMPTOM_NOT_READY_EXCEEDED,
					       SYMPTOM_ACCESS_REFUSED | SYMPTOM_BAD_ACCESS,
					       SYMPTOM_REQUEST_REFUSED | SYMPTOM_TOO_LONG };
	unsigned int count = 0;

	for_each_in(fault, faults, ARRAY_SIZE(faults))
		count += (failure->symptoms & *fault) != 0;
	return failure->fate == FATE_FAILED && count > 1;
}

static const char *lost_device(const struct qp_failure *failure, struct cause *cause)
{
	if (failure->fate == FATE_DEVICE_FAILED)
		return CAUSE("The device has had a fatal error.");
	return failure->fate == FATE_DEVICE_GONE ? CAUSE("The device has been removed.") : NULL;
}

static const char *refusal(const struct qp_failure *failure, struct cause *cause)
{
	if (failure->fate == FATE_STALLED || is_mixed(failure))
		return NULL;
	return meaning(failure, SYMPTOMS_OF_REFUSAL, cause);
}

/* Other QPs may count either kind of retry. Only soft-RoCE repeats for ever what gets no answer. */
static const char *receiver_not_ready(const struct qp_failure *failure, struct cause *cause)
{
	const struct tracked_qp *qp = failure->qp;
	bool is_this_one = failure->watched->is_rxe ?
				   qp->not_ready_ns + STALL_NS / 2 > failure->time_ns :
				   qp->has_path && retrying_time_ns(qp) < STALL_NS;

	return failure->fate == FATE_STALLED &&
			       (is_this_one || !(failure->symptoms & SYMPTOM_TIMEOUT)) ?
		       meaning(failure, SYMPTOM_NOT_READY, cause) :
		       NULL;
}

/* A poll may have found the failure two seconds late. */
static const char *link_down(const struct qp_failure *failure, struct cause *cause)
{
	const struct watched_port *port = port_of(failure->watched, failure->qp);
	uint64_t lookback_ns = (failure->fate == FATE_STALLED ? STALL_NS :
								retrying_time_ns(failure->qp)) +
			       2 * NS_PER_SECOND;

	if (port->down_ns > port->up_ns ||
	    (failure->facts.port && !port_is_up(failure->facts.port)) ||
	    (port->down_ns && port->up_ns + lookback_ns > failure->time_ns))
		return CAUSE("The link went down.");
	return NULL;
}

static const char *mtu_above_port(const struct qp_failure *failure, struct cause *cause)
{
	unsigned int mtu = mtu_bytes(failure->qp->path.mtu), most = failure->facts.port_mtu;

	return most && mtu > most ? CAUSE("The QP's MTU of %u is above the port's %u.", mtu, most) :
				    NULL;
}

/* NULL unless the peer is on this node, and its QP is connected to this one. */
static const struct tracked_qp *peers_qp(const struct qp_failure *failure)
{
	const struct qp_list *list = qp_table_list(failure->watched->watch->table,
						   failure->facts.peer_device);
	const struct tracked_qp *other = id_map_get(&list->by_number, failure->qp->path.remote_qpn);

	return failure->facts.is_local && other && other->path.remote_qpn == failure->qp->path.qpn ?
		       other :
		       NULL;
}

static const char *different_mtus(const struct qp_failure *failure, struct cause *cause)
{
	const struct tracked_qp *qp = failure->qp, *other = peers_qp(failure);

	if (!other || !other->has_path || other->path.mtu == qp->path.mtu)
		return NULL;
	return CAUSE("The QP's MTU is %u, and its peer's is %u.", mtu_bytes(qp->path.mtu),
		     mtu_bytes(other->path.mtu));
}

static const char *invalid_request(const struct qp_failure *failure, struct cause *cause)
{
	if (failure->fate == FATE_STALLED || is_mixed(failure))
		return NULL;
	return meaning(failure, SYMPTOM_REQUEST_REFUSED, cause);
}

/* One that ended after the retries had begun may only have met the same fault. */
static const char *peer_gone(const struct qp_failure *failure, struct cause *cause)
{
	const struct tracked_qp *other = peers_qp(failure);
	uint64_t lead_ns = failure->fate == FATE_STALLED ? 0 : retrying_time_ns(failure->qp) / 2;

	if (!failure->facts.is_local || !failure->has_one_peer ||
	    !failure->watched->watch->table->is_followed ||
	    (other && (!other->ended_ns || other->ended_ns + lead_ns > failure->time_ns)))
		return NULL;
	return CAUSE(
		"The peer has gone: it was on this node, and has no QP %u for this one any more.",
		failure->qp->path.remote_qpn);
}

static const char *one_of_several(const struct qp_failure *failure, struct cause *cause)
{
	if (!is_mixed(failure))
		return NULL;
	return CAUSE(
		"QPs have failed together for different reasons, and the port's counters do not say which was this one's.");
}

static const char *limited_pkey(const struct qp_failure *failure, struct cause *cause)
{
	const struct port *port = failure->facts.port;
	size_t index = failure->qp->path.pkey_index;

	if (!port || !failure->qp->has_path || index >= port->pkey_count || !port->pkeys[index] ||
	    port->pkeys[index] & FULL_MEMBER)
		return NULL;
	for (size_t full = 0; full < port->pkey_count; full++)
		if (port->pkeys[full] & FULL_MEMBER)
			return CAUSE(
				"P_Key index %zu is 0x%04x, a limited member, which cannot reach another; index %zu is the full member 0x%04x.",
				index, port->pkeys[index], full, port->pkeys[full]);
	return CAUSE("P_Key index %zu is 0x%04x, a limited member, which cannot reach another.",
		     index, port->pkeys[index]);
}

static const char *link_local_gid(const struct qp_failure *failure, struct cause *cause)
{
	unsigned int index = failure->qp->path.gid_index;
	const struct ibv_gid_entry *better = *failure->facts.netdev ?
						     port_routable_gid(failure->facts.port, index) :
						     NULL;

	return better ?
		       CAUSE("The peer did not answer on GID index %u, which is link-local and does not cross routers; use index %u (%s).",
			     index, better->gid_index,
			     gid_text((char[ADDRESS_TEXT_SIZE]){ 0 }, better->gid.raw)) :
		       NULL;
}

static const char *wrong_arp_answer(const struct qp_failure *failure, struct cause *cause)
{
	const struct path_facts *facts = &failure->facts;

	return *facts->answering_netdev && failure->has_one_peer ?
		       CAUSE("The peer is this node's own %s, but ARP was answered by %s; set net.ipv4.conf.all.arp_ignore to 1.",
			     facts->peer_name, facts->answering_netdev) :
		       NULL;
}

static const char *loss(const struct qp_failure *failure, struct cause *cause)
{
	return meaning(failure, SYMPTOM_LOSS | SYMPTOM_PHYSICAL, cause);
}

static const char *silence(const struct qp_failure *failure, struct cause *cause)
{
	const struct path_facts *facts = &failure->facts;

	if (facts->is_local && failure->has_one_peer &&
	    facts->peer_device != failure->watched->link.index)
		return CAUSE(
			"The peer is this node's own %s, and is silent: the network does not carry packets between it and %s.",
			facts->peer_name,
			*facts->netdev ? facts->netdev : failure->watched->link.name);
	return CAUSE(
		"The peer is silent, with no sign of loss: it has gone, or nothing gets through.");
}

static const char *other_symptom(const struct qp_failure *failure, struct cause *cause)
{
	return failure->fate == FATE_STALLED ? NULL : meaning(failure, SYMPTOMS_OF_FAILURE, cause);
}

/* No counter speaks for it, but it has been seen to wait, and its settings say which wait can end. */
static unsigned int symptoms_of_uncounted(const struct qp_failure *failure)
{
	const struct tracked_qp *qp = failure->qp;

	if (qp->waiting_ns <= qp->waiting_since_ns)
		return 0;
	if (failure->fate == FATE_STALLED)
		return retrying_time_ns(qp) < STALL_NS ? SYMPTOM_NOT_READY : SYMPTOM_TIMEOUT;
	return qp->path.rnr_retry == ENDLESS_RETRIES ? SYMPTOM_TIMEOUT : 0;
}

/* An older mlx5 has no counter for it, and shows only the retries and a failed request. */
static bool has_run_out_of_rnr_retries(const struct qp_failure *failure)
{
	const unsigned int signs = SYMPTOM_NOT_READY | SYMPTOM_FAILED_COMPLETION;
	const struct tracked_qp *qp = failure->qp;

	return (failure->symptoms & (signs | SYMPTOM_TIMEOUT)) == signs && qp->has_path &&
	       qp->path.rnr_retry != ENDLESS_RETRIES &&
	       !rises_can_show(counters_of(failure->watched, qp->port), SYMPTOM_NOT_READY_EXCEEDED);
}

/* Its settings may rule out that it ran out of RNR retries, and soft-RoCE's timers tell either way. */
static unsigned int own_symptoms(const struct qp_failure *failure)
{
	const struct tracked_qp *qp = failure->qp;
	unsigned int others = failure->symptoms & ~SYMPTOM_NOT_READY_EXCEEDED;

	if (others == failure->symptoms || (qp->has_path && qp->path.rnr_retry == ENDLESS_RETRIES))
		return others;
	if (qp->not_ready_ns + NS_PER_SECOND > failure->time_ns)
		return SYMPTOM_NOT_READY_EXCEEDED;
	return failure->watched->is_rxe && qp->waiting_ns ? others : failure->symptoms;
}

const char *qp_cause(struct qp_failure *failure, struct cause *cause)
{
	/* The first that finds a fault gives the cause. It is tried if one of its symptoms shows, or it has none. */
	static const struct {
		const char *(*explain)(const struct qp_failure *failure, struct cause *cause);
		unsigned int symptoms;
	} causes[] = {
		{ lost_device, 0 },
		{ refusal, 0 },
		{ receiver_not_ready, SYMPTOM_NOT_READY },
		{ link_down, 0 },
		{ mtu_above_port, 0 },
		{ different_mtus, 0 },
		{ invalid_request, 0 },
		{ peer_gone, SYMPTOMS_OF_SILENCE },
		{ one_of_several, 0 },
		{ limited_pkey, SYMPTOMS_OF_SILENCE },
		{ loss, SYMPTOMS_OF_SILENCE },
		{ link_local_gid, SYMPTOMS_OF_SILENCE },
		{ wrong_arp_answer, SYMPTOMS_OF_SILENCE },
		{ silence, SYMPTOMS_OF_SILENCE },
		{ other_symptom, 0 },
	};
	const char *text = NULL;

	if (failure->qp->is_uncounted)
		failure->symptoms = symptoms_of_uncounted(failure);
	else if (has_run_out_of_rnr_retries(failure))
		failure->symptoms |= SYMPTOM_NOT_READY_EXCEEDED;
	if (is_mixed(failure))
		failure->symptoms = own_symptoms(failure);
	path_facts_read(&failure->facts, failure->watched, failure->kernel, failure->qp);
	for (size_t i = 0; i < ARRAY_SIZE(causes) && !text; i++)
		if (!causes[i].symptoms || causes[i].symptoms & failure->symptoms)
			text = causes[i].explain(failure, cause);
	return text;
}
