// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fnmatch.h>
#include <ifaddrs.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netpacket/packet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/memory.h"
#include "kernel/netdev.h"
#include "sys/textfile.h"

/* The count of a mask's 32-bit words is a signed byte. */
#define MAX_MODE_WORDS 127

/* As the kernel counts them: IPv6, UDP, BTH, XRC, an atomic's and the ICRC. */
#define LONGEST_ROCE_HEADERS 96

static int ask(const char *netdev, unsigned long command, struct ifreq *request)
{
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0), err;

	if (fd < 0)
		return -errno;
	snprintf(request->ifr_name, sizeof(request->ifr_name), "%s", netdev);
	err = ioctl(fd, command, request) ? -errno : 0;
	close(fd);
	return err;
}

int netdev_flags(const char *netdev)
{
	struct ifreq request = { 0 };

	return ask(netdev, SIOCGIFFLAGS, &request) ?: (uint16_t)request.ifr_flags;
}

bool netdev_lacks_carrier(const char *netdev)
{
	char carrier[8];

	return textfile_read(carrier, sizeof(carrier), "/sys/class/net/%s/carrier", netdev) ==
		       -EINVAL ||
	       *carrier == '0';
}

unsigned int netdev_roce_mtu(const char *netdev)
{
	struct ifreq request = { 0 };
	int mtu = 4096;

	if (ask(netdev, SIOCGIFMTU, &request))
		return 0;
	while (mtu > 256 && mtu + LONGEST_ROCE_HEADERS > request.ifr_mtu)
		mtu /= 2;
	return mtu;
}

bool netdev_has_mac(const char *netdev, const uint8_t *mac)
{
	struct ifreq request = { 0 };

	return !ask(netdev, SIOCGIFHWADDR, &request) &&
	       !memcmp(request.ifr_hwaddr.sa_data, mac, ETH_ALEN);
}

bool netdev_accepts_local(const char *netdev)
{
	char all[8], own[8];

	textfile_read(all, sizeof(all), "/proc/sys/net/ipv4/conf/all/accept_local");
	textfile_read(own, sizeof(own), "/proc/sys/net/ipv4/conf/%s/accept_local", netdev);
	return *all != '0' || *own != '0';
}

static bool is_address(const struct sockaddr *socket, const uint8_t wanted[16])
{
	struct in6_addr address = { .s6_addr = { [10] = 0xff, [11] = 0xff } };

	if (socket->sa_family == AF_INET)
		address.s6_addr32[3] = ((const struct sockaddr_in *)socket)->sin_addr.s_addr;
	else if (socket->sa_family == AF_INET6)
		address = ((const struct sockaddr_in6 *)socket)->sin6_addr;
	else
		return false;
	return wanted ? !memcmp(&address, wanted, 16) : !IN6_IS_ADDR_LINKLOCAL(&address);
}

/* An address with a label is listed as "eth0:LABEL". */
static bool is_of(const struct ifaddrs *entry, const char *netdev)
{
	return entry->ifa_addr && strcspn(entry->ifa_name, ":") == strlen(netdev) &&
	       !strncmp(entry->ifa_name, netdev, strlen(netdev));
}

int netdev_has_address(const char *netdev)
{
	struct ifaddrs *all;
	bool has_it = false;

	if (getifaddrs(&all))
		return -errno;
	for (const struct ifaddrs *each = all; each; each = each->ifa_next)
		has_it |= is_of(each, netdev) && is_address(each->ifa_addr, NULL);
	freeifaddrs(all);
	return has_it;
}

/* RoCE's default GID is the link-local address, whether or not IPv6 is on. iWARP's is the MAC. */
static bool is_made_from_mac(const struct sockaddr *socket, const uint8_t gid[16])
{
	const struct sockaddr_ll *link = (const void *)socket;
	const uint8_t *mac = link->sll_addr;
	uint8_t iwarp[16] = { 0 };

	if (socket->sa_family != AF_PACKET || link->sll_halen != ETH_ALEN)
		return false;
	memcpy(iwarp, mac, ETH_ALEN);
	return !memcmp(gid, iwarp, 16) ||
	       !memcmp(gid,
		       (uint8_t[16]){ 0xfe, 0x80, [8] = mac[0] ^ 2, mac[1], mac[2], 0xff, 0xfe,
				      mac[3], mac[4], mac[5] },
		       16);
}

bool netdev_has_gid(const struct ifaddrs *all, uint32_t index, const uint8_t gid[16])
{
	char netdev[IF_NAMESIZE];

	if (!if_indextoname(index, netdev))
		return false;
	for (const struct ifaddrs *each = all; each; each = each->ifa_next)
		if (is_of(each, netdev) &&
		    (is_address(each->ifa_addr, gid) || is_made_from_mac(each->ifa_addr, gid)))
			return true;
	return false;
}

static int ask_ethtool(const char *netdev, void *command)
{
	return ask(netdev, SIOCETHTOOL, &(struct ifreq){ .ifr_data = command });
}

/* The kernel's name for a mode begins with its speed, as "100000baseCR4/Full" does. */
int netdev_speeds(const char *netdev, uint32_t *speed, uint32_t *best_speed)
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

bool netdev_is_representor(const char *netdev)
{
	char name[32];

	textfile_read(name, sizeof(name), "/sys/class/net/%s/phys_port_name", netdev);
	return !fnmatch("?(c+([0-9]))pf[0-9]*", name, FNM_EXTMATCH);
}
