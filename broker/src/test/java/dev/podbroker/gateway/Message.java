package dev.podbroker.gateway;

import dev.podbroker.store.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A request or reply as it was on the wire, with each byte as one character. */
record Message(String startLine, List<String> headerLines, String body) {

    int status() {
        return Integer.parseInt(startLine.split(" ", -1)[1]);
    }

    List<String> headers(String name) {
        return headerLines.stream()
                .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
                .map(line -> line.substring(name.length() + 1).trim())
                .toList();
    }

    /** Null if there is none. */
    String header(String name) {
        List<String> values = headers(name);
        return values.isEmpty() ? null : String.join(", ", values);
    }

    /** The status and reason of one of the broker's own refusals, such as {@code 403 NotYourSession}. */
    String refusal() {
        return status() + " " + Json.parse(body, JsonNode.class).path("reason").asString("");
    }

    /** The Cookie line with which a browser would return what this reply sets. */
    String cookie() {
        return "Cookie: " + header("Set-Cookie").split(";", -1)[0];
    }
}
