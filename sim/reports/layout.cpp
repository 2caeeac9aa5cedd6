#include "sim/reports/layout.hpp"

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <set>

namespace horolog::reports {
namespace {

using Element = pugi::xml_node;

void add_caption(std::vector<Caption>& captions, const char* kind, const std::string& text) {
    if (!text.empty()) captions.push_back({kind, text});
}

Layout unplaced(const Process& process) {
    Layout layout;
    for (const Location& location : process.locations) {
        std::vector<Caption>& captions = layout.nodes.emplace_back().captions;
        add_caption(captions, "name", location.name);
        add_caption(captions, "invariant", location.invariant_text);
    }
    for (const Edge& edge : process.edges) {
        if (!layout.arrows.empty() && layout.arrows.back().label == edge.label) continue;
        layout.arrows.push_back({edge.source, edge.target, edge.label});
        std::vector<Caption>& captions = layout.arrows.back().captions;
        add_caption(captions, "guard", process.labels[edge.label].guard_text);
        add_caption(captions, "synchronisation", process.labels[edge.label].sync_text);
    }
    return layout;
}

std::optional<Point> position(Element element) {
    if (!element.attribute("x") || !element.attribute("y")) return std::nullopt;
    return Point{static_cast<double>(element.attribute("x").as_int()),
                 static_cast<double>(element.attribute("y").as_int())};
}

/// Those without a position are stacked from `spare`.
std::vector<Caption> captions_of(Element parent, Point spare) {
    std::vector<Caption> captions;
    for (const Element child : parent.children()) {
        const std::string tag = child.name();
        const std::string kind = tag == "name" ? tag : child.attribute("kind").value();
        const std::set<std::string> drawn{"name",  "invariant",       "select",
                                          "guard", "synchronisation", "assignment"};
        if (!drawn.contains(kind) || child.text().empty()) continue;
        captions.push_back({kind, child.text().get(), position(child).value_or(spare)});
        if (!position(child)) spare.y += Layout::line_height;
    }
    return captions;
}

/// False unless the template has the layout's shape, with a place of its own for each location.
bool place_as_drawn(Layout& layout, Element drawn) {
    Layout placed = layout;
    std::map<std::string, int> numbers;
    std::set<std::pair<double, double>> places;
    for (const Element location : drawn.children("location")) {
        const std::optional<Point> at = position(location);
        const std::size_t number = numbers.size();
        if (!at || number == placed.nodes.size() || !places.emplace(at->x, at->y).second)
            return false;
        placed.nodes[number] = {*at, captions_of(location, {at->x + 18, at->y + 10})};
        numbers[location.attribute("id").value()] = static_cast<int>(number);
    }
    if (numbers.size() != placed.nodes.size()) return false;

    std::vector<Element> transitions;
    for (const Element transition : drawn.children("transition")) transitions.push_back(transition);
    for (Layout::Arrow& arrow : placed.arrows) {
        if (arrow.label >= std::ssize(transitions)) return false;
        const Element transition = transitions[arrow.label];
        const auto end = [&](const char* name) {
            return numbers[transition.child(name).attribute("ref").value()];
        };
        if (end("source") != arrow.source || end("target") != arrow.target) return false;
        for (const Element nail : transition.children("nail")) {
            if (const std::optional<Point> at = position(nail)) arrow.points.push_back(*at);
        }
        const Point from = placed.nodes[arrow.source].at;
        const Point to = placed.nodes[arrow.target].at;
        if (arrow.source == arrow.target && arrow.points.empty())
            arrow.points = {{from.x - 25, from.y - 55}, {from.x + 25, from.y - 55}};
        const Point middle{(from.x + to.x) / 2, (from.y + to.y) / 2};
        arrow.captions =
            captions_of(transition, arrow.points.empty() ? middle : arrow.points.back());
    }
    layout = std::move(placed);
    layout.origin = "model";
    return true;
}

}  // namespace

std::vector<Layout> lay_out(const Network& network, const std::vector<int>& processes) {
    // A file that is not XML leaves the document empty.
    pugi::xml_document document;
    document.load_file(network.file.c_str(), pugi::parse_default | pugi::parse_trim_pcdata);
    std::vector<Layout> layouts;
    // Copies of a template are drawn alike, unless their constants rule out different edges.
    std::map<std::pair<std::string, std::vector<int>>, std::size_t> first_copies;
    for (const int index : processes) {
        const Process& process = network.processes[index];
        Layout layout = unplaced(process);
        std::vector<int> labels(layout.arrows.size());
        std::ranges::transform(layout.arrows, labels.begin(), &Layout::Arrow::label);
        const auto [first, is_new] =
            first_copies.try_emplace({process.template_name, labels}, layouts.size());
        const Element drawn = document.child("nta").find_child([&](Element element) {
            return element.child("name").text().get() == process.template_name;
        });
        if (!is_new) {
            layout = layouts[first->second];
        } else if (!place_as_drawn(layout, drawn) && !place_by_dot(layout)) {
            place_in_ring(layout);
        }
        layouts.push_back(std::move(layout));
    }
    return layouts;
}

}  // namespace horolog::reports
