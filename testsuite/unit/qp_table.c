// SPDX-License-Identifier: GPL-2.0-only
/* The table of QPs: what stays until a sweep, and its bound. */
#include "check.h"
#include "collect/qp_table.h"

static void test_deleting(void)
{
	struct id_map map = { 0 };

	for (uint64_t id = 0; id < 4000; id++)
		id_map_set(&map, id, &map);
	for (uint64_t id = 0; id < 4000; id += 3)
		id_map_delete(&map, id);
	for (uint64_t id = 0; id < 4000; id++)
		CHECK(!id_map_get(&map, id) == (id % 3 == 0));
	CHECK(map.used == 2666);
	id_map_free(&map, NULL);
}

static void test_closing(void)
{
	const struct caller caller = { .pid = 7 };
	struct qp_table table = { 0 };
	struct qp_owner *first = qp_table_open(&table, 0x1000, &caller, 3, 1), *second;
	struct tracked_qp *old = qp_table_add(&table, first, 3, 17), *new;

	qp_table_set_handle(old, 0);
	/* The closing was lost, and both the file's address and the number are used again. */
	second = qp_table_open(&table, 0x1000, &caller, 3, 50);
	new = qp_table_add(&table, second, 3, 17);
	CHECK(old->is_gone && old->ended_ns == 50 && qp_table_find_file(&table, 0x1000) == second);
	qp_table_sweep(&table, 50);
	CHECK(qp_table_list(&table, 3)->count == 2);
	qp_table_sweep(&table, NS_PER_SECOND);
	CHECK(table.count == 1 && id_map_get(&qp_table_list(&table, 3)->by_number, 17) == new);
	qp_table_free(&table);
}

static void test_bound(void)
{
	struct qp_table table = { 0 };
	struct qp_owner *owner = qp_table_listed_owner(&table,
						       &(struct caller){ .comm = "rpcrdma" });

	for (uint32_t number = 0; number < QP_TABLE_MAX + 5; number++)
		qp_table_add(&table, owner, 0, number);
	CHECK(table.count == QP_TABLE_MAX && table.refused == 5);
	qp_table_free(&table);
}

int main(void)
{
	test_deleting();
	test_closing();
	test_bound();
	return 0;
}
