// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fnmatch.h>
#include <ifaddrs.h>
#include <linux/if_ether.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netpacket/packet.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/bytes.h"
#include "kernel/netdev.h"
#include "sys/textfile.h"

/* As the kernel counts them: IPv6, UDP, BTH, XRC, an atomic's and the ICRC. */
#define LONGEST_ROCE_HEADERS 96

int netdev_ask(const char *netdev, unsigned long command, struct ifreq *request)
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

	return netdev_ask(netdev, SIOCGIFFLAGS, &request) ?: (uint16_t)request.ifr_flags;
}

bool netdev_lacks_carrier(const char *netdev)
{
	char carrier[8];

	return textfile_read(carrier, sizeof(carrier), "/sys/class/net/%s/carrier", netdev) ==
		       -EINVAL ||
	       *carrier == '0';
}

unsigned int netdev_mtu(const char *netdev)
{
	struct ifreq request = { 0 };

	return netdev_ask(netdev, SIOCGIFMTU, &request) ? 0 : request.ifr_mtu;
}

unsigned int netdev_roce_mtu(const char *netdev)
{
	unsigned int own = netdev_mtu(netdev), mtu = 4096;

	while (mtu > 256 && mtu + LONGEST_ROCE_HEADERS > own)
		mtu /= 2;
	return own ? mtu : 0;
}

bool netdev_has_mac(const char *netdev, const uint8_t *mac)
{
	struct ifreq request = { 0 };

	return !netdev_ask(netdev, SIOCGIFHWADDR, &request) &&
	       !memcmp(request.ifr_hwaddr.sa_data, mac, ETH_ALEN);
}

uint64_t netdev_ipv4_setting(const char *netdev, const char *name)
{
	uint64_t all, own;

	textfile_number(&all, "/proc/sys/net/ipv4/conf/all/%s", name);
	textfile_number(&own, "/proc/sys/net/ipv4/conf/%s/%s", netdev, name);
	return MAX(all, own);
}

bool ip_of_socket(uint8_t ip[16], const struct sockaddr *socket)
{
	struct in6_addr address = { .s6_addr = { [10] = 0xff, [11] = 0xff } };

	if (socket && socket->sa_family == AF_INET)
		address.s6_addr32[3] = ((const struct sockaddr_in *)socket)->sin_addr.s_addr;
	else if (socket && socket->sa_family == AF_INET6)
		address = ((const struct sockaddr_in6 *)socket)->sin6_addr;
	else
		return false;
	memcpy(ip, &address, sizeof(address));
	return true;
}

socklen_t socket_of_ip(struct sockaddr_storage *socket, const uint8_t ip[16], uint16_t port,
		       uint32_t netdev_index)
{
	struct sockaddr_in v4 = { .sin_family = AF_INET, .sin_port = htons(port) };
	struct sockaddr_in6 v6 = { .sin6_family = AF_INET6,
				   .sin6_port = htons(port),
				   .sin6_scope_id = netdev_index };
	socklen_t size = is_ipv4(ip) ? sizeof(v4) : sizeof(v6);

	memcpy(&v4.sin_addr, ip + 12, sizeof(v4.sin_addr));
	memcpy(&v6.sin6_addr, ip, sizeof(v6.sin6_addr));
	*socket = (struct sockaddr_storage){ 0 };
	memcpy(socket, is_ipv4(ip) ? (void *)&v4 : (void *)&v6, size);
	return size;
}

static bool is_address(const struct sockaddr *socket, const uint8_t wanted[16])
{
	struct in6_addr address;

	return ip_of_socket(address.s6_addr, socket) &&
	       (wanted ? !memcmp(&address, wanted, 16) : !IN6_IS_ADDR_LINKLOCAL(&address));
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

bool netdev_is_representor(const char *netdev)
{
	char name[32];

	textfile_read(name, sizeof(name), "/sys/class/net/%s/phys_port_name", netdev);
	return !fnmatch("?(c+([0-9]))pf[0-9]*", name, FNM_EXTMATCH);
}
