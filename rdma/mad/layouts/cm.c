// SPDX-License-Identifier: GPL-2.0-only
/* Connection management. */
#include <infiniband/umad_cm.h>

#include "base/bytes.h"
#include "mad/cm.h"
#include "mad/layouts/layouts.h"

const struct name cm_reject_reasons[] = {
	{ 1, "no QP available" },
	{ 2, "no EEC available" },
	{ 3, "no resources available" },
	{ 4, "timeout" },
	{ 5, "unsupported request" },
	{ 6, "invalid communication ID" },
	{ 7, "invalid communication instance" },
	{ 8, "invalid service ID" },
	{ 9, "invalid transport service type" },
	{ 10, "stale connection" },
	{ 11, "RDC does not exist" },
	{ 12, "primary remote port GID rejected" },
	{ 13, "primary remote port LID rejected" },
	{ 14, "invalid primary SL" },
	{ 15, "invalid primary traffic class" },
	{ 16, "invalid primary hop limit" },
	{ 17, "invalid primary packet rate" },
	{ 18, "alternate remote port GID rejected" },
	{ 19, "alternate remote port LID rejected" },
	{ 20, "invalid alternate SL" },
	{ 21, "invalid alternate traffic class" },
	{ 22, "invalid alternate hop limit" },
	{ 23, "invalid alternate packet rate" },
	{ 24, "port and CM redirection" },
	{ 25, "port redirection" },
	{ 26, "invalid path MTU" },
	{ 27, "insufficient responder resources" },
	{ 28, "consumer reject" },
	{ 29, "RNR retry count reject" },
	{ 30, "duplicate local communication ID" },
	{ 31, "unsupported class version" },
	{ 32, "invalid primary flow label" },
	{ 33, "invalid alternate flow label" },
	{ 35, "vendor option not supported" },
	{ 0 },
};

const struct name cm_reject_hints[] = {
	{ 3, "the peer is short of resources or its backlog is full" },
	{ 4, "the sender gave up waiting" },
	{ 6, "the peer does not know this connection" },
	{ 8, "nothing listens on that port" },
	{ 10, "the peer still has an old connection to that QP" },
	{ 12, "the peer has no such GID; check its addresses and RoCE version" },
	{ 26, "the two ports differ in MTU" },
	{ 28, "the application refused; the private data may say why" },
	{ 0 },
};

const struct name cm_port_spaces[] = {
	{ 0x0106, "TCP" },
	{ 0x0111, "UDP" },
	{ 0x013f, "IB" },
	{ 0 },
};

const struct name cm_rejected_messages[] = {
	{ 0, "REQ" },
	{ 1, "REP" },
	{ 2, "other" },
	{ 0 },
};

static const struct name acknowledged_messages[] = {
	{ 0, "REQ" },
	{ 1, "REP" },
	{ 2, "LAP" },
	{ 0 },
};

static const struct name transports[] = {
	{ 0, "RC" }, { 1, "UC" }, { 2, "RD" }, { 3, "extended" }, { 0 },
};

static const struct name sidr_statuses[] = {
	{ 0, "success" },
	{ 1, "unsupported-service-ID" },
	{ 2, "rejected" },
	{ 3, "no-QP" },
	{ 4, "redirect" },
	{ 5, "unsupported-version" },
	{ 0 },
};

static const struct name apr_statuses[] = {
	{ 0, "success" },
	{ 1, "invalid-communication-ID" },
	{ 2, "unsupported" },
	{ 3, "rejected" },
	{ 4, "redirect" },
	{ 5, "is-current-path" },
	{ 6, "invalid-QPN" },
	{ 7, "invalid-LID" },
	{ 8, "invalid-GID" },
	{ 9, "invalid-flow-label" },
	{ 10, "invalid-traffic-class" },
	{ 11, "invalid-hop-limit" },
	{ 12, "invalid-packet-rate" },
	{ 13, "invalid-SL" },
	{ 0 },
};

static const struct mad_field ipv4_addresses[] = {
	RESERVED(96), FIELD(MAD_IP, "src_ip", 32, BRIEF),
	RESERVED(96), FIELD(MAD_IP, "dst_ip", 32, BRIEF),
	END,
};

static const struct mad_field ipv6_addresses[] = {
	FIELD(MAD_IP, "src_ip", 128, BRIEF),
	FIELD(MAD_IP, "dst_ip", 128, BRIEF),
	END,
};

static const struct mad_field *ip_addresses(const uint8_t *header, size_t length __maybe_unused)
{
	return header[1] >> 4 == 4 ? ipv4_addresses : ipv6_addresses;
}

#define IP_HEADER                                                                                  \
	DEC("ip_major_version", 4), DEC("ip_minor_version", 4), DEC("ip_version", 4), RESERVED(4), \
		DEC("src_port", 16, BRIEF), NESTED(32, .choose = ip_addresses)

static const struct mad_field req_ip_data[] = {
	IP_HEADER,
	BYTES("private_data", 56),
	END,
};

static const struct mad_field req_plain_data[] = {
	BYTES("private_data", 92),
	END,
};

static const struct mad_field sidr_ip_data[] = {
	IP_HEADER,
	BYTES("private_data", 180),
	END,
};

static const struct mad_field sidr_plain_data[] = {
	BYTES("private_data", 216),
	END,
};

/* rdma_cm puts the IP addresses at the start of the private data. */
static bool has_ip_header(const uint8_t *message, size_t length, size_t private_data)
{
	unsigned int version = length > private_data + 1 ? message[private_data + 1] >> 4 : 0;

	return (version == 4 || version == 6) && cm_port_space(get_be(message + 8, 8));
}

static const struct mad_field *req_data(const uint8_t *message, size_t length)
{
	return has_ip_header(message, length, 140) ? req_ip_data : req_plain_data;
}

static const struct mad_field *sidr_data(const uint8_t *message, size_t length)
{
	return has_ip_header(message, length, 16) ? sidr_ip_data : sidr_plain_data;
}

static const struct mad_field req[] = {
	HEX("local_comm_id", 32),
	RESERVED(8),
	HEX("vendor_id", 24),
	FIELD(MAD_SERVICE_ID, "service_id", 64, BRIEF),
	HEX("local_ca_guid", 64),
	RESERVED(32),
	HEX("local_qkey", 32),
	DEC("local_qpn", 24, BRIEF),
	DEC("responder_resources", 8),
	DEC("local_eecn", 24),
	DEC("initiator_depth", 8),
	DEC("remote_eecn", 24),
	DEC("remote_cm_response_timeout", 5),
	ENUM("transport_service_type", 2, transports),
	DEC("end_to_end_flow_control", 1),
	DEC("starting_psn", 24),
	DEC("local_cm_response_timeout", 5),
	DEC("retry_count", 3),
	HEX("pkey", 16),
	ENUM("path_mtu", 4, mad_mtus),
	DEC("rdc_exists", 1),
	DEC("rnr_retry_count", 3),
	DEC("max_cm_retries", 4),
	DEC("srq", 1),
	DEC("extended_transport_type", 3),
	DEC("primary_local_lid", 16),
	DEC("primary_remote_lid", 16),
	GID("primary_local_gid"),
	GID("primary_remote_gid"),
	DEC("primary_flow_label", 20),
	RESERVED(6),
	ENUM("primary_packet_rate", 6, mad_rates),
	DEC("primary_traffic_class", 8),
	DEC("primary_hop_limit", 8),
	DEC("primary_sl", 4),
	DEC("primary_subnet_local", 1),
	RESERVED(3),
	DEC("primary_local_ack_timeout", 5),
	RESERVED(3),
	DEC("alternate_local_lid", 16),
	DEC("alternate_remote_lid", 16),
	GID("alternate_local_gid"),
	GID("alternate_remote_gid"),
	DEC("alternate_flow_label", 20),
	RESERVED(6),
	ENUM("alternate_packet_rate", 6, mad_rates),
	DEC("alternate_traffic_class", 8),
	DEC("alternate_hop_limit", 8),
	DEC("alternate_sl", 4),
	DEC("alternate_subnet_local", 1),
	RESERVED(3),
	DEC("alternate_local_ack_timeout", 5),
	RESERVED(3),
	NESTED(92, .choose = req_data),
	END,
};

static const struct mad_field mra[] = {
	HEX("local_comm_id", 32),
	HEX("remote_comm_id", 32),
	ENUM("message_acknowledged", 2, acknowledged_messages, BRIEF),
	RESERVED(6),
	DEC("service_timeout", 5, BRIEF),
	RESERVED(3),
	BYTES("private_data", 222),
	END,
};

static const struct mad_field rej[] = {
	HEX("local_comm_id", 32),
	HEX("remote_comm_id", 32),
	ENUM("message_rejected", 2, cm_rejected_messages),
	RESERVED(6),
	DEC("reject_info_length", 7),
	RESERVED(1),
	ENUM("reason", 16, cm_reject_reasons),
	BYTES("additional_info", 72),
	BYTES("private_data", 148),
	END,
};

static const struct mad_field rep[] = {
	HEX("local_comm_id", 32),
	HEX("remote_comm_id", 32),
	HEX("local_qkey", 32),
	DEC("local_qpn", 24, BRIEF),
	RESERVED(8),
	DEC("local_eecn", 24),
	RESERVED(8),
	DEC("starting_psn", 24),
	RESERVED(8),
	DEC("responder_resources", 8),
	DEC("initiator_depth", 8),
	DEC("target_ack_delay", 5),
	DEC("failover_accepted", 2),
	DEC("end_to_end_flow_control", 1),
	DEC("rnr_retry_count", 3),
	DEC("srq", 1),
	RESERVED(4),
	HEX("local_ca_guid", 64),
	BYTES("private_data", 196),
	END,
};

static const struct mad_field rtu_or_drep[] = {
	HEX("local_comm_id", 32),
	HEX("remote_comm_id", 32),
	BYTES("private_data", 224),
	END,
};

static const struct mad_field dreq[] = {
	HEX("local_comm_id", 32),     HEX("remote_comm_id", 32),
	DEC("remote_qpn", 24, BRIEF), RESERVED(8),
	BYTES("private_data", 220),   END,
};

static const struct mad_field lap[] = {
	HEX("local_comm_id", 32),
	HEX("remote_comm_id", 32),
	RESERVED(32),
	DEC("remote_qpn", 24, BRIEF),
	DEC("remote_cm_response_timeout", 5),
	RESERVED(35),
	DEC("alternate_local_lid", 16, BRIEF),
	DEC("alternate_remote_lid", 16, BRIEF),
	GID("alternate_local_gid"),
	GID("alternate_remote_gid"),
	DEC("alternate_flow_label", 20),
	RESERVED(4),
	DEC("alternate_traffic_class", 8),
	DEC("alternate_hop_limit", 8),
	RESERVED(2),
	ENUM("alternate_packet_rate", 6, mad_rates),
	DEC("alternate_sl", 4),
	DEC("alternate_subnet_local", 1),
	RESERVED(3),
	DEC("alternate_local_ack_timeout", 5),
	RESERVED(3),
	BYTES("private_data", 168),
	END,
};

static const struct mad_field apr[] = {
	HEX("local_comm_id", 32),
	HEX("remote_comm_id", 32),
	DEC("additional_info_length", 8),
	ENUM("apr_status", 8, apr_statuses, BRIEF),
	RESERVED(16),
	BYTES("additional_info", 72),
	BYTES("private_data", 148),
	END,
};

static const struct mad_field sidr_req[] = {
	HEX("request_id", 32),
	HEX("pkey", 16),
	RESERVED(16),
	FIELD(MAD_SERVICE_ID, "service_id", 64, BRIEF),
	NESTED(216, .choose = sidr_data),
	END,
};

static const struct mad_field sidr_rep[] = {
	HEX("request_id", 32),
	ENUM("sidr_status", 8, sidr_statuses, BRIEF),
	DEC("additional_info_length", 8),
	RESERVED(16),
	DEC("qpn", 24, BRIEF),
	RESERVED(8),
	FIELD(MAD_SERVICE_ID, "service_id", 64),
	HEX("qkey", 32),
	BYTES("additional_info", 72),
	BYTES("private_data", 136),
	END,
};

const struct mad_attribute cm_attributes[] = {
	{ UMAD_CM_ATTR_REQ, "REQ", req },
	{ UMAD_CM_ATTR_MRA, "MRA", mra },
	{ UMAD_CM_ATTR_REJ, "REJ", rej },
	{ UMAD_CM_ATTR_REP, "REP", rep },
	{ UMAD_CM_ATTR_RTU, "RTU", rtu_or_drep },
	{ UMAD_CM_ATTR_DREQ, "DREQ", dreq },
	{ UMAD_CM_ATTR_DREP, "DREP", rtu_or_drep },
	{ UMAD_CM_ATTR_SIDR_REQ, "SIDR_REQ", sidr_req },
	{ UMAD_CM_ATTR_SIDR_REP, "SIDR_REP", sidr_rep },
	{ UMAD_CM_ATTR_LAP, "LAP", lap },
	{ UMAD_CM_ATTR_APR, "APR", apr },
	{ UMAD_CM_ATTR_SAP, "SAP", NULL },
	{ UMAD_CM_ATTR_SPR, "SPR", NULL },
	{ 0 },
};
