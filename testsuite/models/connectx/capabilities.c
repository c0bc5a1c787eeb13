// SPDX-License-Identifier: GPL-2.0-only
/* What the adapter says that it can do. Whatever is not listed is 0. */
#include <string.h>

#include "model.h"

enum page {
	PAGE_GENERAL = 0x0,
	PAGE_ETHERNET = 0x1,
	PAGE_ODP = 0x2,
	PAGE_ATOMIC = 0x3,
	PAGE_ROCE = 0x4,
	PAGE_FLOW_TABLE = 0x7,
	PAGE_DEBUG = 0xd,
};

struct capability {
	const char *name;
	struct field field;
	enum page page;
	u32 value;
};

#define CAPABILITY(page, type, member, name, value)    \
	{                                              \
		name, PLACE(type, member), page, value \
	}
#define GENERAL(member, value) CAPABILITY(PAGE_GENERAL, cmd_hca_cap, member, #member, value)
#define ETHERNET(member, value) \
	CAPABILITY(PAGE_ETHERNET, per_protocol_networking_offload_caps, member, #member, value)
#define ROCE(member, value) CAPABILITY(PAGE_ROCE, roce_cap, member, #member, value)
#define ATOMIC(member, value) CAPABILITY(PAGE_ATOMIC, atomic_caps, member, #member, value)
#define RC_ODP(member)                                                                    \
	CAPABILITY(PAGE_ODP, odp_cap, transport_page_fault_scheme_cap.rc_odp_caps.member, \
		   "odp." #member, 1)
/* NOLINTBEGIN(bugprone-macro-parentheses): @part names a member. */
#define FLOW(name, part, member, value) \
	CAPABILITY(PAGE_FLOW_TABLE, flow_table_nic_cap, part.member, name "." #member, value)
/* NOLINTEND(bugprone-macro-parentheses) */
#define FLOW_TABLES(name, part)                                                                  \
	FLOW(name, part, ft_support, 1), FLOW(name, part, flow_counter, 1),                      \
		FLOW(name, part, flow_modify_en, 1), FLOW(name, part, modify_root, 1),           \
		FLOW(name, part, identified_miss_table_mode, 1),                                 \
		FLOW(name, part, flow_table_modify, 1), FLOW(name, part, log_max_ft_size, 24),   \
		FLOW(name, part, max_ft_level, 255), FLOW(name, part, log_max_flow_counter, 16), \
		FLOW(name, part, ft_field_support.outer_ip_version, 1)

/* bth_dst_qp is not here: upstream matches on it without asking, and so must the series. */
static const struct capability common[] = {
	GENERAL(num_ports, 1),
	GENERAL(log_pg_sz, 12),
	GENERAL(device_frequency_khz, 156250),
	GENERAL(log_max_eq, 6),
	GENERAL(log_max_eq_sz, 22),
	GENERAL(log_max_cq, 17),
	GENERAL(log_max_cq_sz, 22),
	GENERAL(cqe_version, 1),
	GENERAL(log_max_pd, 17),
	GENERAL(log_max_xrcd, 10),
	GENERAL(log_max_transport_domain, 16),
	GENERAL(log_max_mcg, 10),
	GENERAL(max_qp_mcg, 48),

	GENERAL(rc, 1),
	GENERAL(uc, 1),
	GENERAL(ud, 1),
	GENERAL(xrc, 1),
	GENERAL(dct, 1),
	GENERAL(log_max_qp, 17),
	GENERAL(log_max_qp_sz, 15),
	GENERAL(log_max_srq, 11),
	GENERAL(log_max_srq_sz, 15),
	GENERAL(log_max_msg, 30),
	GENERAL(log_max_ra_req_qp, 4),
	GENERAL(log_max_ra_res_qp, 4),
	GENERAL(log_max_ra_req_dc, 4),
	GENERAL(log_max_ra_res_dc, 4),
	GENERAL(local_ca_ack_delay, 16),
	GENERAL(max_wqe_sz_sq, 1024),
	GENERAL(max_wqe_sz_sq_dc, 1024),
	GENERAL(max_wqe_sz_rq, 512),
	GENERAL(bf, 1),
	GENERAL(log_bf_reg_size, 9),

	/* Compare-and-swap and fetch-and-add, of 8 bytes in the host's order. */
	GENERAL(atomic, 1),
	ATOMIC(atomic_operations, 3),
	ATOMIC(atomic_size_qp, 8),
	ATOMIC(atomic_size_dc, 8),
	ATOMIC(atomic_req_8B_endianness_mode, 1),

	GENERAL(log_max_uctx, 15),
	GENERAL(log_max_umem, 17),
	GENERAL(log_max_rmp, 12),

	GENERAL(log_max_mkey, 17),
	GENERAL(log_max_mrw_sz, 64),
	GENERAL(log_max_klm_list_size, 16),
	GENERAL(pg, 1),
	GENERAL(umr_extended_translation_offset, 1),
	GENERAL(null_mkey, 1),
	GENERAL(fixed_buffer_size, 1),
	RC_ODP(send),
	RC_ODP(receive),
	RC_ODP(write),
	RC_ODP(read),

	GENERAL(max_qp_cnt, 255),
	GENERAL(rts2rts_qp_counters_set_id, 1),
	GENERAL(out_of_seq_cnt, 1),
	GENERAL(retransmission_q_counters, 1),
	GENERAL(enhanced_error_q_counters, 1),
	GENERAL(vport_counters, 1),

	GENERAL(debug, 1),
	CAPABILITY(PAGE_DEBUG, debug_cap, resource_dump, "resource_dump", 1),

	GENERAL(nic_flow_table, 1),
	GENERAL(max_flow_counter_15_0, 0xffff),
	/* mlx5_core makes the RDMA namespaces only if this one's tables can be chained. */
	FLOW_TABLES("nic_rx", flow_table_properties_nic_receive),
	FLOW_TABLES("rdma_rx", flow_table_properties_nic_receive_rdma),
	FLOW_TABLES("rdma_tx", flow_table_properties_nic_transmit_rdma),
	FLOW("rdma_rx", flow_table_properties_nic_receive_rdma, table_miss_action_domain, 1),
	FLOW("rdma_rx", ft_field_support_2_nic_receive_rdma, bth_opcode, 1),
	FLOW("rdma_tx", ft_field_support_2_nic_transmit_rdma, bth_opcode, 1),
	{}
};

static const struct capability ethernet[] = {
	GENERAL(port_type, MLX5_CAP_PORT_TYPE_ETH),
	GENERAL(eth_net_offloads, 1),
	GENERAL(cq_moderation, 1),
	GENERAL(max_tc, 8),
	GENERAL(log_max_wq_sz, 15),
	GENERAL(log_max_tir, 16),
	GENERAL(log_max_rqt_size, 11),
	GENERAL(log_max_vlan_list, 7),
	GENERAL(log_max_current_uc_list, 7),
	GENERAL(log_max_current_mc_list, 7),
	ETHERNET(csum_cap, 1),
	ETHERNET(vlan_cap, 1),
	ETHERNET(max_lso_cap, 18),
	ETHERNET(rss_ind_tbl_cap, 11),
	ETHERNET(self_lb_en_modifiable, 1),
	ETHERNET(wqe_inline_mode, 2),

	/* DCB, and the pages of capabilities that are registers. */
	GENERAL(vport_group_manager, 1),
	GENERAL(qos, 1),
	GENERAL(qcam_reg, 1),
	GENERAL(pcam_reg, 1),
	GENERAL(mcam_reg, 1),
	GENERAL(sbcam_reg, 1),
	CAPABILITY(PAGE_DEBUG, debug_cap, stall_detect, "stall_detect", 1),

	GENERAL(roce, 1),
	GENERAL(cc_query_allowed, 1),
	ROCE(l3_type, 7),
	ROCE(roce_version, 1),
	CAPABILITY(PAGE_ROCE, roce_cap, roce_version, "roce_v2", 5),
	ROCE(roce_address_table_size, GIDS),
	ROCE(r_roce_min_src_udp_port, 0xc000),
	{}
};

/* The second port has no function behind it, and stays down. */
static const struct capability multiport[] = { GENERAL(num_vhca_ports, 2),
					       GENERAL(native_port_num, 1),
					       {} };

static bool lists(const struct capability *list, const char *name)
{
	while (list->name && strcmp(list->name, name) != 0)
		list++;
	return list->name;
}

bool is_capability(const char *name)
{
	return lists(common, name) || lists(ethernet, name);
}

static void fill_page(struct adapter *adapter, struct command *command,
		      const struct capability *list)
{
	/* The lowest bit asks for current values rather than maxima; here they are the same. */
	enum page page = command->modifier >> 1;

	for (; list->name; list++)
		if (list->page == page && strcmp(list->name, adapter->withheld) != 0)
			set_field(PART(query_hca_cap_out, command->out, capability), list->field,
				  list->value);
}

enum status query_capabilities(struct adapter *adapter, struct command *command)
{
	fill_page(adapter, command, common);
	if (adapter->model->ethernet)
		fill_page(adapter, command, ethernet);
	if (adapter->is_multiport)
		fill_page(adapter, command, multiport);
	return STATUS_OK;
}

/* From step 1 on, the driver makes a shared receive queue as an RMP, as DEVX programs do. */
enum status query_interface_steps(struct adapter *adapter __maybe_unused, struct command *command)
{
	SET(query_issi_out, command->out, supported_issi_dw0, BIT(1));
	return STATUS_OK;
}
