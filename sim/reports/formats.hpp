// The kinds of report. Each has a file of its own.
#pragma once

#include <iosfwd>

#include "sim/reports/dossier.hpp"

namespace horolog::reports {

void write_html(const Dossier& dossier, std::ostream& file);
void write_junit(const Dossier& dossier, std::ostream& file);
void write_vcd(const Dossier& dossier, std::ostream& file);
void write_perfetto(const Dossier& dossier, std::ostream& file);

}  // namespace horolog::reports
