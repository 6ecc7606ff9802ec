#include "runner/watching/timeline.h"

#include <algorithm>

namespace wriggle {
namespace {

std::size_t size_of(const Snapshot& snapshot) {
  std::size_t bytes = 0;
  for (const Snapshot::Field& field : snapshot.fields)
    bytes += sizeof field + field.name.size() + field.values.size() * sizeof(double);
  return bytes;
}

}  // namespace

Timeline::Timeline(const Value& document, const Catalogue& catalogue)
    : simulation_(document, catalogue, {.bindings = true}),
      stride_(std::max(1L, simulation_.scene().steps_in(0.1))) {
  keep_snapshot();
}

// A snapshot is of the moment before that step's deed.
void Timeline::keep_snapshot() {
  const long now = simulation_.steps();
  if (now % stride_ != 0 || snapshots_.contains(now)) return;
  bytes_ += size_of(snapshots_[now] = simulation_.save());
  if (bytes_ <= budget && snapshots_.size() <= most_snapshots) return;
  stride_ *= 2;
  std::erase_if(snapshots_, [&](const auto& kept) {
    const bool dropped = kept.first % stride_ != 0;
    bytes_ -= dropped ? size_of(kept.second) : 0;
    return dropped;
  });
}

void Timeline::step() {
  const long sound = simulation_.steps();
  try {
    simulation_.step();
  } catch (const Error&) {
    const auto& [then, snapshot] = *std::prev(snapshots_.upper_bound(sound));
    for (restore(then, snapshot); simulation_.steps() < sound;) step();
    throw;
  }
  keep_snapshot();
  if (const auto deed = deeds_.find(sound + 1); deed != deeds_.end()) redo(deed->second);
}

void Timeline::approach(long step) {
  const auto& [then, snapshot] = *std::prev(snapshots_.upper_bound(std::max(step, 0L)));
  if (step < simulation_.steps() || then > simulation_.steps()) restore(then, snapshot);
}

void Timeline::restore(long step, const Snapshot& snapshot) {
  std::map<std::size_t, std::vector<double>> values = originals_;
  simulation_.meddling = {};
  auto deed = deeds_.begin();
  for (; deed != deeds_.end() && deed->first < step; ++deed) {
    for (const Change& change : deed->second.changes) values[change.binding] = change.values;
    simulation_.meddling = deed->second.meddling;
  }
  for (const auto& [binding, then] : values) simulation_.apply({{binding, then}});
  simulation_.restore(snapshot);
  if (deed != deeds_.end() && deed->first == step) redo(deed->second);
}

void Timeline::redo(const Deed& deed) {
  simulation_.apply(deed.changes);
  simulation_.meddling = deed.meddling;
}

Timeline::Deed& Timeline::new_deed() {
  const long now = simulation_.steps();
  deeds_.erase(deeds_.upper_bound(now), deeds_.end());
  for (auto later = snapshots_.upper_bound(now); later != snapshots_.end();) {
    bytes_ -= size_of(later->second);
    later = snapshots_.erase(later);
  }
  Deed& deed = deeds_[now];
  deed.meddling = simulation_.meddling;
  return deed;
}

void Timeline::change(std::vector<Change> changes) {
  for (const Change& change : changes)
    originals_.try_emplace(change.binding, simulation_.scene().bindings[change.binding].get());
  simulation_.apply(changes);
  std::vector<Change>& done = new_deed().changes;
  for (Change& change : changes) {
    std::erase_if(done, [&](const Change& other) { return other.binding == change.binding; });
    done.push_back(std::move(change));
  }
}

void Timeline::meddle(Simulation::Meddling meddling) {
  simulation_.meddling = std::move(meddling);
  new_deed();
}

void Timeline::look_ahead(long steps, const std::function<bool()>& look) {
  const long now = simulation_.steps();
  const Snapshot present = simulation_.save();
  try {
    do {
      simulation_.step();
    } while (look() && simulation_.steps() < now + steps);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the look just ends there.
  }
  simulation_.restore(present);
}

}  // namespace wriggle
