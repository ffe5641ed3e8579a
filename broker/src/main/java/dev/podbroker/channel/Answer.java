package dev.podbroker.channel;

import static java.util.Objects.requireNonNull;

import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.store.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What comes back: a handler's reply, or why there is none. */
record Answer(@Nullable JsonNode reply, @Nullable Refusal refusal) {
    static String of(Object reply) {
        return Json.text(new Answer(Json.tree(reply), null));
    }

    static String refusing(RefusedException refused) {
        return Json.text(new Answer(null, refused.refusal()));
    }

    static String unavailable(String reason, String message) {
        return refusing(Channel.unavailable(reason, message));
    }

    <R> R open(Class<R> type) {
        if (refusal != null) {
            throw new RefusedException(refusal);
        }
        return Json.convert(requireNonNull(reply), type);
    }
}
