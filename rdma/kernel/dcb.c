// SPDX-License-Identifier: GPL-2.0-only
#include <linux/dcbnl.h>
#include <linux/rtnetlink.h>

#include "kernel/dcb.h"
#include "netlink/attrs.h"
#include "netlink/socket.h"

/* The driver goes by DSCP for as long as the table has such an entry. */
static void take_applications(struct dcb *dcb, const struct nlattr *table)
{
	attr_for_each_nested(entry, table) {
		const struct dcb_app *app = attr_data(entry);

		if (attr_length(entry) >= sizeof(*app) &&
		    app->selector == IEEE_8021QAZ_APP_SEL_DSCP && app->protocol < DSCPS) {
			dcb->trusts_dscp = true;
			dcb->priority_of_dscp[app->protocol] = app->priority % PRIORITIES;
		}
	}
}

static int take_settings(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *ieee = attr_find(message, sizeof(struct dcbmsg), DCB_ATTR_IEEE);
	const struct nlattr *pfc = attr_find_nested(ieee, DCB_ATTR_IEEE_PFC);
	const struct nlattr *table = attr_find_nested(ieee, DCB_ATTR_IEEE_APP_TABLE);
	struct dcb *dcb = context;

	if (pfc && attr_length(pfc) >= sizeof(struct ieee_pfc))
		dcb->pfc = ((const uint8_t *)attr_data(pfc))[offsetof(struct ieee_pfc, pfc_en)];
	if (table)
		take_applications(dcb, table);
	return 0;
}

int dcb_read(struct dcb *dcb, const char *netdev)
{
	_Alignas(struct nlmsghdr) char buffer[128] = { 0 };
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	struct dcbmsg *header = mnl_nlmsg_put_extra_header(request, sizeof(*header));

	request->nlmsg_type = RTM_GETDCB;
	request->nlmsg_flags = NLM_F_REQUEST;
	header->cmd = DCB_CMD_IEEE_GET;
	mnl_attr_put_strz_check(request, sizeof(buffer), DCB_ATTR_IFNAME, netdev);
	*dcb = (struct dcb){ 0 };
	/* A value that has no entry keeps the adapter's default. */
	for (size_t dscp = 0; dscp < DSCPS; dscp++)
		dcb->priority_of_dscp[dscp] = dscp / (DSCPS / PRIORITIES);
	return netlink_ask(NETLINK_ROUTE, request, take_settings, dcb);
}

const char *dcb_pfc_text(struct word_list *list, const struct dcb *dcb)
{
	for (int priority = 0; priority < PRIORITIES; priority++)
		if (dcb->pfc >> priority & 1)
			word_list_add(list, (char[]){ (char)('0' + priority), '\0' });
	return dcb->pfc ? list->text : "none";
}
