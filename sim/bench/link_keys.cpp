#include "sim/bench/link_keys.hpp"

#include <algorithm>

#include "models/interface/time_text.hpp"

namespace horolog {
namespace {

LinkEnd read_end(const Setting& setting) {
    const std::string& text = setting.as_text();
    const std::size_t dot = text.find('.');
    return {text.substr(0, dot), dot == std::string::npos ? "" : text.substr(dot + 1)};
}

void apply_link(LinkSpec& link, const Setting& table, UnknownKeys unknown) {
    LinkQuality& quality = link.quality;
    link.where = table.where;
    read_keys(
        table, unknown,
        {{"from", [&](auto& end) { link.from = read_end(end); }},
         {"to", [&](auto& end) { link.to = read_end(end); }},
         {"channels", [&](auto& list) { link.channels = read_texts(list); }},
         {"latency", [&](auto& time) { quality.latency = read_time(time); }},
         {"jitter", [&](auto& time) { quality.jitter = read_time(time); }},
         {"loss", [&](auto& chance) { quality.loss = read_ratio(chance, 0, 1); }},
         {"duplication", [&](auto& chance) { quality.duplication = read_ratio(chance, 0, 1); }},
         {"reorder", [&](auto& flag) { quality.reorders = flag.as_flag(); }}});
    if (link.from.node.empty() || link.to.node.empty()) {
        throw InputError{link.where, "a link needs 'from' and 'to'",
                         R"(write from = "IUT.CHANNEL", or "tester" for the tester)"};
    }
    if (!link.channels.empty() && !(link.from.channel.empty() && link.to.channel.empty())) {
        throw InputError{link.where,
                         "name a link's channels at its ends or in 'channels', not both"};
    }
}

}  // namespace

void apply_links(std::vector<LinkSpec>& links, const Setting& list, UnknownKeys unknown) {
    for (const Setting& table : list.as_list()) {
        LinkSpec link;
        apply_link(link, table, unknown);
        const auto same = std::ranges::find_if(links, [&](const LinkSpec& other) {
            return other.from == link.from && other.to == link.to &&
                   other.channels == link.channels;
        });
        same == links.end() ? links.push_back(link) : apply_link(*same, table, unknown);
    }
}

Setting to_settings(const LinkSpec& link) {
    const LinkQuality& quality = link.quality;
    Setting table;
    table.add("from", link.from.text());
    table.add("to", link.to.text());
    table.add_list("channels", link.channels);
    if (quality.latency > Duration{0}) table.add("latency", to_text(quality.latency));
    if (quality.jitter > Duration{0}) table.add("jitter", to_text(quality.jitter));
    if (quality.loss > 0) table.add("loss", ratio_text(quality.loss));
    if (quality.duplication > 0) table.add("duplication", ratio_text(quality.duplication));
    if (quality.reorders) table.add("reorder", "true");
    return table;
}

}  // namespace horolog
