// SPDX-License-Identifier: GPL-2.0-only
/*
 * Attributes are named as in the InfiniBand specification, since users type
 * them. libibumad's own names for them are incomplete and not all one word.
 */
#include <endian.h>
#include <infiniband/umad_cm.h>
#include <infiniband/umad_sa.h>
#include <infiniband/umad_sm.h>
#include <infiniband/umad_str.h>
#include <stdio.h>
#include <string.h>

#include "mad/classes.h"
#include "mad/header.h"

const struct name mad_common_attrs[] = {
	{ UMAD_ATTR_CLASS_PORT_INFO, "ClassPortInfo" },
	{ UMAD_ATTR_NOTICE, "Notice" },
	{ UMAD_ATTR_INFORM_INFO, "InformInfo" },
	{ 0 },
};

static const struct name smp_attrs[] = {
	{ UMAD_SM_ATTR_NODE_DESC, "NodeDescription" },
	{ UMAD_SM_ATTR_NODE_INFO, "NodeInfo" },
	{ UMAD_SM_ATTR_SWITCH_INFO, "SwitchInfo" },
	{ UMAD_SM_ATTR_GUID_INFO, "GUIDInfo" },
	{ UMAD_SM_ATTR_PORT_INFO, "PortInfo" },
	{ UMAD_SM_ATTR_PKEY_TABLE, "P_KeyTable" },
	{ UMAD_SM_ATTR_SLVL_TABLE, "SLtoVLMappingTable" },
	{ UMAD_SM_ATTR_VL_ARB_TABLE, "VLArbitrationTable" },
	{ UMAD_SM_ATTR_LINEAR_FT, "LinearForwardingTable" },
	{ UMAD_SM_ATTR_RANDOM_FT, "RandomForwardingTable" },
	{ UMAD_SM_ATTR_MCAST_FT, "MulticastForwardingTable" },
	{ UMAD_SM_ATTR_LINK_SPD_WIDTH_TABLE, "LinkSpeedWidthPairsTable" },
	{ UMAD_SM_ATTR_VENDOR_MADS_TABLE, "VendorSpecificMadsTable" },
	{ UMAD_SM_ATTR_HIERARCHY_INFO, "HierarchyInfo" },
	{ UMAD_SM_ATTR_SM_INFO, "SMInfo" },
	{ UMAD_SM_ATTR_VENDOR_DIAG, "VendorDiag" },
	{ UMAD_SM_ATTR_LED_INFO, "LedInfo" },
	{ UMAD_SM_ATTR_CABLE_INFO, "CableInfo" },
	{ UMAD_SM_ATTR_PORT_INFO_EXT, "PortInfoExtended" },
	{ UMAD_SM_ATTR_MLNX_EXT_PORT_INFO, "MlnxExtPortInfo" },
	{ 0 },
};

static const struct name sa_attrs[] = {
	{ UMAD_SA_ATTR_NODE_REC, "NodeRecord" },
	{ UMAD_SA_ATTR_PORT_INFO_REC, "PortInfoRecord" },
	{ UMAD_SA_ATTR_SLVL_REC, "SLtoVLMappingTableRecord" },
	{ UMAD_SA_ATTR_SWITCH_INFO_REC, "SwitchInfoRecord" },
	{ UMAD_SA_ATTR_LINEAR_FT_REC, "LinearForwardingTableRecord" },
	{ UMAD_SA_ATTR_RANDOM_FT_REC, "RandomForwardingTableRecord" },
	{ UMAD_SA_ATTR_MCAST_FT_REC, "MulticastForwardingTableRecord" },
	{ UMAD_SA_ATTR_SM_INFO_REC, "SMInfoRecord" },
	{ UMAD_SA_ATTR_LINK_REC, "LinkRecord" },
	{ UMAD_SA_ATTR_GUID_INFO_REC, "GUIDInfoRecord" },
	{ UMAD_SA_ATTR_SERVICE_REC, "ServiceRecord" },
	{ UMAD_SA_ATTR_PKEY_TABLE_REC, "P_KeyTableRecord" },
	{ UMAD_SA_ATTR_PATH_REC, "PathRecord" },
	{ UMAD_SA_ATTR_VL_ARB_REC, "VLArbitrationTableRecord" },
	{ UMAD_SA_ATTR_MCMEMBER_REC, "MCMemberRecord" },
	{ UMAD_SA_ATTR_TRACE_REC, "TraceRecord" },
	{ UMAD_SA_ATTR_MULTI_PATH_REC, "MultiPathRecord" },
	{ UMAD_SA_ATTR_SERVICE_ASSOC_REC, "ServiceAssociationRecord" },
	{ UMAD_SA_ATTR_INFORM_INFO_REC, "InformInfoRecord" },
	{ 0 },
};

static const struct name perf_attrs[] = {
	{ 0x0010, "PortSamplesControl" },
	{ 0x0011, "PortSamplesResult" },
	{ 0x0012, "PortCounters" },
	{ 0x0015, "PortRcvErrorDetails" },
	{ 0x0016, "PortXmitDiscardDetails" },
	{ 0x001d, "PortCountersExtended" },
	{ 0x001e, "PortSamplesResultExtended" },
	{ 0x001f, "PortExtendedSpeedsCounters" },
	{ 0x0036, "PortXmitDataSL" },
	{ 0x0037, "PortRcvDataSL" },
	{ 0 },
};

static const struct name cm_attrs[] = {
	{ UMAD_CM_ATTR_REQ, "REQ" },	       { UMAD_CM_ATTR_MRA, "MRA" },
	{ UMAD_CM_ATTR_REJ, "REJ" },	       { UMAD_CM_ATTR_REP, "REP" },
	{ UMAD_CM_ATTR_RTU, "RTU" },	       { UMAD_CM_ATTR_DREQ, "DREQ" },
	{ UMAD_CM_ATTR_DREP, "DREP" },	       { UMAD_CM_ATTR_SIDR_REQ, "SIDR_REQ" },
	{ UMAD_CM_ATTR_SIDR_REP, "SIDR_REP" }, { UMAD_CM_ATTR_LAP, "LAP" },
	{ UMAD_CM_ATTR_APR, "APR" },	       { UMAD_CM_ATTR_SAP, "SAP" },
	{ UMAD_CM_ATTR_SPR, "SPR" },	       { 0 },
};

static const struct name no_attrs[] = { { 0 } };

const struct mad_class mad_classes[] = {
	{ "SMP", UMAD_CLASS_SUBN_LID_ROUTED, 0x7f, smp_attrs },
	{ "SMP-LID", UMAD_CLASS_SUBN_LID_ROUTED, 0xff, smp_attrs },
	{ "SMP-DR", UMAD_CLASS_SUBN_DIRECTED_ROUTE, 0xff, smp_attrs },
	{ "SA", UMAD_CLASS_SUBN_ADM, 0xff, sa_attrs },
	{ "PerfMgt", UMAD_CLASS_PERF_MGMT, 0xff, perf_attrs },
	{ "BM", UMAD_CLASS_BM, 0xff, no_attrs },
	{ "DevMgt", UMAD_CLASS_DEVICE_MGMT, 0xff, no_attrs },
	{ "CM", UMAD_CLASS_CM, 0xff, cm_attrs },
	{ "SNMP", UMAD_CLASS_SNMP, 0xff, no_attrs },
	{ "DevAdm", UMAD_CLASS_DEVICE_ADM, 0xff, no_attrs },
	{ "BootMgt", UMAD_CLASS_BOOT_MGMT, 0xff, no_attrs },
	{ "BIS", UMAD_CLASS_BIS, 0xff, no_attrs },
	{ "CC", UMAD_CLASS_CONG_MGMT, 0xff, no_attrs },
	{ 0 },
};

static const struct mad_class *find_class(uint8_t number)
{
	for (const struct mad_class *class = mad_classes; class->name; class ++)
		if (class->mask == 0xff && class->value == number)
			return class;
	return NULL;
}

const char *mad_class_name(uint8_t number)
{
	const struct mad_class *class = find_class(number);

	if (class)
		return class->name;
	if (mad_class_has_oui(number) ||
	    (number >= UMAD_CLASS_VENDOR_RANGE1_START && number <= UMAD_CLASS_VENDOR_RANGE1_END))
		return "Vendor";
	return NULL;
}

/* libibumad calls what it does not know "<unknown>", or "<unknown". */
const char *mad_method_name(uint8_t class, uint8_t method)
{
	const char *name = umad_method_str(class, method);

	return name[0] == '<' ? NULL : name;
}

const char *mad_attr_name(uint8_t number, uint16_t attr)
{
	const struct mad_class *class = find_class(number);

	return name_of(mad_common_attrs, attr) ?: name_of(class ? class->attrs : no_attrs, attr);
}

static void append(char *text, const char *part)
{
	size_t length = strlen(text);

	/* That is libibumad's word for a code that it does not know. */
	if (!strcmp(part, "Success"))
		part = "Reserved code";
	snprintf(text + length, MAD_STATUS_TEXT_SIZE - length, "%s%s", length ? ", " : "", part);
}

/* libibumad names one part at a time, and says "Success" if that part is clear. */
void mad_status_text(uint8_t class, uint16_t status, char text[MAD_STATUS_TEXT_SIZE])
{
	static const uint16_t common_parts[] = {
		UMAD_STATUS_BUSY,
		UMAD_STATUS_REDIRECT,
		UMAD_STATUS_INVALID_FIELD_MASK,
	};
	uint16_t specific = status & UMAD_STATUS_CLASS_MASK;

	text[0] = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(common_parts); i++)
		if (status & common_parts[i])
			append(text, umad_common_mad_status_str(htobe16(status & common_parts[i])));
	if (specific)
		append(text, class == UMAD_CLASS_SUBN_ADM ?
				     umad_sa_mad_status_str(htobe16(specific)) :
				     "Class-specific error");
	if (status && !text[0])
		append(text, "Reserved bits set");
}
