// Scoring a batch over the ranks of a team.
#pragma once

#include "runner/cluster/team.h"
#include "runner/search/scorer.h"

namespace wriggle {

/// As `Scorer::score`, for the leader.
std::vector<Score> score_across(Team& team, Scorer& scorer, std::span<const Candidate> candidates,
                                Scorer::In where, int refine, Draws draws);

/// What the other ranks do meanwhile.
Service scoring_service(const Value& document, const Catalogue& catalogue);

}  // namespace wriggle
