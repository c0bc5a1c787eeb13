// SPDX-License-Identifier: GPL-2.0-only
#include <endian.h>
#include <stdio.h>
#include <string.h>

#include "kernel/umad.h"
#include "mad/classes.h"

static const struct mad_attribute no_attributes[] = { { 0 } };

const struct mad_class mad_classes[] = {
	{ "SMP", UMAD_CLASS_SUBN_LID_ROUTED, 0x7f, smp_attributes },
	{ "SMP-LID", UMAD_CLASS_SUBN_LID_ROUTED, 0xff, smp_attributes },
	{ "SMP-DR", UMAD_CLASS_SUBN_DIRECTED_ROUTE, 0xff, smp_attributes },
	{ "SA", UMAD_CLASS_SUBN_ADM, 0xff, sa_attributes },
	{ "PerfMgt", UMAD_CLASS_PERF_MGMT, 0xff, perf_attributes },
	{ "BM", UMAD_CLASS_BM, 0xff, no_attributes },
	{ "DevMgt", UMAD_CLASS_DEVICE_MGMT, 0xff, no_attributes },
	{ "CM", UMAD_CLASS_CM, 0xff, cm_attributes },
	{ "SNMP", UMAD_CLASS_SNMP, 0xff, no_attributes },
	{ "DevAdm", UMAD_CLASS_DEVICE_ADM, 0xff, no_attributes },
	{ "BootMgt", UMAD_CLASS_BOOT_MGMT, 0xff, no_attributes },
	{ "BIS", UMAD_CLASS_BIS, 0xff, no_attributes },
	{ "CC", UMAD_CLASS_CONG_MGMT, 0xff, cc_attributes },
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
	const char *name = umad_load() ? "<" : umad.umad_method_str(class, method);

	return name[0] == '<' ? NULL : name;
}

static const struct mad_attribute *find_attribute(const struct mad_attribute *attribute,
						  uint16_t id)
{
	while (attribute->name && attribute->id != id)
		attribute++;
	return attribute->name ? attribute : NULL;
}

const struct mad_attribute *mad_attribute_of(uint8_t number, uint16_t id)
{
	const struct mad_class *class = find_class(number);

	return find_attribute(class ? class->attributes : no_attributes, id) ?:
		       find_attribute(common_attributes, id);
}

const char *mad_attr_name(uint8_t class, uint16_t id)
{
	const struct mad_attribute *attribute = mad_attribute_of(class, id);

	return attribute ? attribute->name : NULL;
}

const char *mad_class_label(char text[MAD_LABEL_SIZE], uint8_t number)
{
	const struct mad_class *class = find_class(number);

	snprintf(text, MAD_LABEL_SIZE, "0x%02x", number);
	return class ? class->name : text;
}

const char *mad_attr_label(char text[MAD_LABEL_SIZE], uint8_t class, uint16_t id)
{
	snprintf(text, MAD_LABEL_SIZE, "0x%02x", id);
	return mad_attr_name(class, id) ?: text;
}

static void add_part(char *text, const char *part)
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
	if (status && umad_load()) {
		add_part(text, "Error");
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(common_parts); i++)
		if (status & common_parts[i])
			add_part(text, umad.umad_common_mad_status_str(
					       htobe16(status & common_parts[i])));
	if (specific)
		add_part(text, class == UMAD_CLASS_SUBN_ADM ?
				       umad.umad_sa_mad_status_str(htobe16(specific)) :
				       "Class-specific error");
	if (status && !text[0])
		add_part(text, "Reserved bits set");
}
