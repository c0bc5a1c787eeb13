/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How the guest's connectx command reaches the model: two words of an adapter's
 * PCI configuration space, which work whether or not the driver is loaded. The
 * request and the reply are text that a NUL ends, four bytes to an access. The
 * reply's first character is the command's exit status.
 */
#ifndef CONNECTX_CHANNEL_H
#define CONNECTX_CHANNEL_H

#define FIRST_PCI_SLOT 8
#define CHANNEL_REQUEST 0xf0
#define CHANNEL_REPLY 0xf4
#define CHANNEL_REQUEST_SIZE 512

#endif
