package dev.podbroker.selkies.cluster;

import tools.jackson.databind.node.ObjectNode;

/** An object that is to be applied, and where. */
record Placed(Ref ref, ObjectNode object) {}
