/* SPDX-License-Identifier: GPL-2.0-only */
/* From a record to an event, the same for every source. */
#ifndef COLLECT_MAD_DECODER_H
#define COLLECT_MAD_DECODER_H

#include "collect/mad/mad.h"

/* The state of both collectors begins with this. */
struct mad_decoder {
	struct collector base;
	struct pairing *pairing;
	struct reassembly *reassembly; /* NULL if no table is needed */
};

void decoder_open(struct mad_decoder *decoder);
void decoder_close(struct mad_decoder *decoder);
/* In the order of their times. Those that the view will drop still help to explain the others. */
void decoder_take(struct mad_decoder *decoder, struct mad_record *record);

/* causes.c: why a MAD has failed, or NULL if it does not show. */
const char *mad_cause(const struct decoded_mad *decoded);

/* For a failure that has no other. */
const char *mad_plain_cause(const struct decoded_mad *decoded);

#endif
