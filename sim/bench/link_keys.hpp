// The keys of a bench's links.
#pragma once

#include "sim/bench/keys.hpp"
#include "sim/links/link.hpp"

namespace horolog {

/// A link with the ends and channels of an earlier one overrides its keys. Throws InputError.
void apply_links(std::vector<LinkSpec>& links, const Setting& list, UnknownKeys unknown);

Setting to_settings(const LinkSpec& link);

}  // namespace horolog
