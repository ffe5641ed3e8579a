package dev.podbroker.selkies.routing;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** A rule asks for something that the relay does not do. The message says what. */
final class UnservedException extends RuntimeException {
    UnservedException(String why) {
        super(why, null, false, false);
    }

    /** Refuses an object that has any field but these. */
    static void requireOnly(JsonNode object, String path, String... known) {
        if (!object.isObject() && !object.isMissingNode() && !object.isNull()) {
            throw new UnservedException(
                    (path.isEmpty() ? "a rule" : path.substring(0, path.length() - 1)) + " must be a map");
        }
        for (String field : object.propertyNames()) {
            if (!List.of(known).contains(field) && !object.path(field).isNull()) {
                throw new UnservedException(path + field + " is not supported");
            }
        }
    }
}
