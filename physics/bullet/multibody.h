// A tree as a `btMultiBody`, with one Bullet link for each of its own, welded or not.
#pragma once

#include <memory>
#include <span>

#include "physics/world/link.h"

class btMultiBody;

namespace wriggle {

std::unique_ptr<btMultiBody> make_multibody(std::span<const TableLink> tree);

/// Gives it the links' places and motions.
void follow_links(btMultiBody& body, std::span<const TableLink> tree);

/// Puts its joints into the tables, and returns its base as `TableWorld::set_tree` takes it.
TreeBase read_multibody(const btMultiBody& body, std::span<const TableLink> tree);

}  // namespace wriggle
