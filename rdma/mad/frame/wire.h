/* SPDX-License-Identifier: GPL-2.0-only */
/* The headers around a MAD. */
#ifndef MAD_FRAME_WIRE_H
#define MAD_FRAME_WIRE_H

#define ERF_SIZE 16
#define ERF_ETHERNET 2
#define ERF_INFINIBAND 21
#define ERF_VARYING_LENGTH 0x04
#define LRH_SIZE 8
#define LRH_NEXT_BTH 2
#define LRH_NEXT_GRH 3
#define GRH_SIZE 40
#define GRH_NEXT_BTH 0x1b
#define BTH_SIZE 12
#define DETH_SIZE 8
#define ICRC_SIZE 4
#define VCRC_SIZE 2
#define UD_SEND_ONLY 0x64
#define GSI_QKEY 0x80010000
#define SMP_LANE 15

#endif
