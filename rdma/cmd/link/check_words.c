// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/comma_list.h"
#include "base/memory.h"
#include "cli/keywords.h"
#include "cmd/link/check_words.h"
#include "print/diag.h"
#include "scope/words.h"

#define MOST_PEERS 2048
#define DEFAULT_TIMEOUT_NS (5 * NS_PER_SECOND)
/* After 66 seconds the kernel would give a request up, and that would show as an error. */
#define LONGEST_TIMEOUT_NS (60 * NS_PER_SECOND)

static int parse_rate(void *megabits, struct args *args)
{
	static const char *const units[] = { "", "G", "Gb", "Gb/s", "Gbps", "Gbit" };
	const char *word = args_value(args, "a rate in Gb/s");
	char *unit;
	double rate = word ? strtod(word, &unit) : 0;

	for (size_t i = 0; word && rate >= 1 && rate <= 1e4 && i < ARRAY_SIZE(units); i++) {
		if (!strcasecmp(unit, units[i])) {
			*(uint64_t *)megabits = (uint64_t)(rate * 1000);
			return 0;
		}
	}
	return word ? fail("rate takes Gb/s from 1 to 10000, such as 400, not '%s'.", word) : -1;
}

static bool scan_peer(struct peer_address *peer, char *text)
{
	char *host = strsep(&text, "%");
	bool is_v6 = strchr(host, ':');

	*peer = (struct peer_address){ .ip = { [10] = 0xff, [11] = 0xff } };
	if (text && (!is_v6 || !*text || strlen(text) >= IF_NAMESIZE))
		return false;
	snprintf(peer->zone, IF_NAMESIZE, "%s", text ?: "");
	return inet_pton(is_v6 ? AF_INET6 : AF_INET, host, peer->ip + (is_v6 ? 0 : 12)) == 1;
}

static bool is_one_host(const uint8_t ip[GID_SIZE])
{
	return is_ipv4(ip) ? ip[12] && ip[12] < 224 : ip[0] != 0xff && get_be(ip, 8);
}

static int add_peer(struct expectations *expected, struct list_item item)
{
	char text[2 * ADDRESS_TEXT_SIZE];
	struct peer_address peer;

	snprintf(text, sizeof(text), "%.*s", (int)item.length, item.text);
	if (item.length >= sizeof(text) || !scan_peer(&peer, text) || !is_one_host(peer.ip))
		return fail(
			"peer takes the IP address or GID that a node has on its RDMA network, not '%.*s'.",
			(int)item.length, item.text);
	for_each_in(known, expected->peers, expected->peer_count)
		if (!memcmp(known, &peer, sizeof(peer)))
			return 0;
	if (expected->peer_count == MOST_PEERS)
		return fail("peer takes at most %d addresses.", MOST_PEERS);
	*append(expected->peers, expected->peer_count) = peer;
	return 0;
}

/* No keyword has a digit or a colon. */
static int parse_peers(void *member, struct args *args)
{
	struct expectations *expected = member;

	do {
		const char *list = args_value(args, "a peer's address");

		if (!list)
			return -1;
		for_each_item(item, list)
			if (add_peer(expected, item))
				return -1;
		if (list_is_empty(list))
			return add_peer(expected, (struct list_item){ "", 0 });
	} while (args->count && !args_wants_offers(args) &&
		 strpbrk(args_peek(args), "0123456789:"));
	return 0;
}

#define WORD(word, member, ...) KEYWORD(struct check_request, word, member, __VA_ARGS__)

static const struct keyword keywords[] = {
	WORD("wait", wait_ns, KEYWORD_NANOSECONDS),
	WORD("peer", expected, KEYWORD_OWN, .parse = parse_peers),
	WORD("ports", expected.ports, KEYWORD_NUMBER, .min = 1, .max = UINT16_MAX),
	WORD("rate", expected.megabits, KEYWORD_OWN, .parse = parse_rate),
	WORD("mtu", expected.mtu, KEYWORD_NUMBER, .min = 256, .max = UINT16_MAX),
	WORD("strict", expected.is_strict, KEYWORD_FLAG),
	WORD("timeout", expected.timeout_ns, KEYWORD_NANOSECONDS),
};

/* A device may be called p or r, so in this place only wait can be cut short. */
static bool begins_with_keyword(const struct args *args)
{
	for_each_in(keyword, keywords, ARRAY_SIZE(keywords))
		if (!strcmp(args_peek(args), keyword->name))
			return true;
	return abbreviates(args_peek(args), keywords->name);
}

static int parse_links(struct check_request *request, struct args *args)
{
	struct expectations *expected = &request->expected;
	const char *list = args_next(args);
	char *rest = request->link_words = copy_of(list, strlen(list) + 1), *word;

	while ((word = strsep(&rest, ","))) {
		if (*word &&
		    scope_parse_link(append(expected->links, expected->link_count),
				     &(struct args){ &word, 1, args->context }, LINK_PORTS))
			return -1;
	}
	return expected->link_count ? 0 : fail("Wrong device name - %s. Name a link.", list);
}

int check_request_parse(struct check_request *request, struct args *args)
{
	struct expectations *expected = &request->expected;

	*request = (struct check_request){ 0 };
	scope_offer(args, true);
	if (args->count && !args_wants_offers(args) && !begins_with_keyword(args) &&
	    parse_links(request, args))
		return -1;
	if (args_keywords(args, keywords, request))
		return -1;
	if (expected->timeout_ns && !expected->peer_count)
		return fail("timeout is for peer; to wait for the ports, give wait.");
	if (expected->timeout_ns > LONGEST_TIMEOUT_NS)
		return fail("timeout takes at most 60 seconds.");
	expected->timeout_ns = expected->timeout_ns ?: DEFAULT_TIMEOUT_NS;
	return 0;
}

void check_request_free(struct check_request *request)
{
	free(request->expected.links);
	free(request->expected.peers);
	free(request->link_words);
}
