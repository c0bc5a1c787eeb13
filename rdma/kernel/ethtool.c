// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/ethtool.h>
#include <linux/ethtool_netlink.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/names.h"
#include "kernel/ethtool.h"
#include "kernel/netdev.h"
#include "netlink/attrs.h"
#include "netlink/generic.h"

/* The count of a mask's 32-bit words is a signed byte. */
#define MAX_MODE_WORDS 127

/* The kernel writes as many as there are by then, whatever room it was given. */
#define SPARE_STATISTICS (1 << 17)

static int ask_ethtool(const char *netdev, void *command)
{
	return netdev_ask(netdev, SIOCETHTOOL, &(struct ifreq){ .ifr_data = command });
}

/* The kernel's name for a mode begins with its speed, as "100000baseCR4/Full" does. */
int ethtool_speeds(const char *netdev, uint32_t *speed, uint32_t *best_speed)
{
	struct ethtool_link_settings *link =
		zeroed(sizeof(*link) + sizeof(uint32_t[3][MAX_MODE_WORDS]));
	struct ethtool_gstrings *names =
		zeroed(sizeof(*names) + sizeof(char[MAX_MODE_WORDS * 32][ETH_GSTRING_LEN]));
	int err;

	/* The first reply gives only the size of the masks, negated. */
	link->cmd = ETHTOOL_GLINKSETTINGS;
	err = ask_ethtool(netdev, link);
	link->link_mode_masks_nwords = (int8_t)-link->link_mode_masks_nwords;
	err = err ?: ask_ethtool(netdev, link);
	*names = (struct ethtool_gstrings){ ETHTOOL_GSTRINGS, ETH_SS_LINK_MODES, 0 };
	err = err ?: ask_ethtool(netdev, names);

	*speed = link->speed == (uint32_t)SPEED_UNKNOWN ? 0 : link->speed;
	*best_speed = 0;
	for (size_t mode = 0; !err && mode < names->len; mode++) {
		const char *name = (const char *)names->data + mode * ETH_GSTRING_LEN;
		uint32_t megabits = strtoul(name, NULL, 10);

		if (link->link_mode_masks[mode / 32] >> mode % 32 & 1)
			*best_speed = MAX(*best_speed, megabits);
	}
	free(link);
	free(names);
	return err;
}

int ethtool_pause(const char *netdev, bool *receives, bool *sends)
{
	struct ethtool_pauseparam pause = { .cmd = ETHTOOL_GPAUSEPARAM };
	int err = ask_ethtool(netdev, &pause);

	*receives = pause.rx_pause;
	*sends = pause.tx_pause;
	return err;
}

/* The names are read each time, since those of pauses come and go with PFC. */
int ethtool_each_statistic(const char *netdev,
			   void (*visit)(const char *name, uint64_t value, void *context),
			   void *context)
{
	struct ethtool_drvinfo driver = { .cmd = ETHTOOL_GDRVINFO };
	int err = ask_ethtool(netdev, &driver);
	size_t room = (size_t)driver.n_stats + SPARE_STATISTICS;
	struct ethtool_gstrings *names;
	struct ethtool_stats *values;

	if (err || !driver.n_stats)
		return err ?: -EOPNOTSUPP;
	names = zeroed(sizeof(*names) + room * ETH_GSTRING_LEN);
	values = zeroed(sizeof(*values) + room * sizeof(*values->data));
	*names = (struct ethtool_gstrings){ ETHTOOL_GSTRINGS, ETH_SS_STATS, 0 };
	values->cmd = ETHTOOL_GSTATS;
	err = ask_ethtool(netdev, names) ?: ask_ethtool(netdev, values);
	if (!err && names->len != values->n_stats)
		err = -EAGAIN;
	for (size_t i = 0; !err && i < names->len; i++) {
		char name[ETH_GSTRING_LEN + 1] = "";

		memcpy(name, names->data + i * ETH_GSTRING_LEN, ETH_GSTRING_LEN);
		visit(name, values->data[i], context);
	}
	free(names);
	free(values);
	return err;
}

static int take_link_state(const struct nlmsghdr *message, void *state)
{
	const struct nlattr *attr = attr_find(message, GENL_HDRLEN, ETHTOOL_A_LINKSTATE_EXT_STATE);

	if (attr)
		*(uint64_t *)state = attr_uint(attr);
	return 0;
}

const char *ethtool_down_reason(const char *netdev, bool *is_fault)
{
	static const struct name reasons[] = {
		{ ETHTOOL_LINK_EXT_STATE_AUTONEG, "autonegotiation has failed" },
		{ ETHTOOL_LINK_EXT_STATE_LINK_TRAINING_FAILURE, "link training has failed" },
		{ ETHTOOL_LINK_EXT_STATE_LINK_LOGICAL_MISMATCH,
		  "the two ends do not agree on coding or FEC" },
		{ ETHTOOL_LINK_EXT_STATE_BAD_SIGNAL_INTEGRITY, "the signal is bad" },
		{ ETHTOOL_LINK_EXT_STATE_NO_CABLE, "there is no cable" },
		{ ETHTOOL_LINK_EXT_STATE_CABLE_ISSUE, "the cable is faulty or unsupported" },
		{ ETHTOOL_LINK_EXT_STATE_EEPROM_ISSUE, "the cable's EEPROM cannot be read" },
		{ ETHTOOL_LINK_EXT_STATE_CALIBRATION_FAILURE, "calibration has failed" },
		{ ETHTOOL_LINK_EXT_STATE_POWER_BUDGET_EXCEEDED,
		  "the module needs more power than it gets" },
		{ ETHTOOL_LINK_EXT_STATE_OVERHEAT, "the module has overheated" },
		{ 0 },
	};
	_Alignas(struct nlmsghdr) char buffer[GENERIC_REQUEST_SIZE] = { 0 };
	struct generic_family family;
	uint64_t state = UINT64_MAX;
	struct nlmsghdr *request;
	struct nlattr *header;

	if (generic_family_find(&family, ETHTOOL_GENL_NAME))
		return NULL;
	request = generic_request(buffer, family.id, ETHTOOL_MSG_LINKSTATE_GET);
	header = mnl_attr_nest_start(request, ETHTOOL_A_LINKSTATE_HEADER);
	mnl_attr_put_u32(request, ETHTOOL_A_HEADER_DEV_INDEX, if_nametoindex(netdev));
	mnl_attr_nest_end(request, header);
	netlink_ask(NETLINK_GENERIC, request, take_link_state, &state);
	*is_fault = name_of(reasons, state) && state != ETHTOOL_LINK_EXT_STATE_AUTONEG &&
		    state != ETHTOOL_LINK_EXT_STATE_NO_CABLE;
	return name_of(reasons, state);
}
