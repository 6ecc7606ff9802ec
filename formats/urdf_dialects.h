// What Gazebo, Bullet and others add to URDF: friction is read, and the rest is named in warnings.
#pragma once

#include "formats/urdf.h"
#include "formats/xml.h"

namespace wriggle::urdf {

/// Gives links the friction of Bullet's <contact>, or else of <gazebo>, or else of
/// <contact_coefficients>.
void read_friction(XmlFile& file, Robot& robot);

/// Warns once of each kind of element or attribute that is not read and may bear on the physics.
void warn_of_unread(XmlFile& file, std::vector<std::string>& warnings);

}  // namespace wriggle::urdf
