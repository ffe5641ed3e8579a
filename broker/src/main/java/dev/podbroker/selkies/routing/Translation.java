package dev.podbroker.selkies.routing;

import java.util.List;

/**
 * What becomes of a session's VirtualServices.
 *
 * @param rules in the order in which they are tried
 * @param unserved a sentence for each rule, or part of one, that the relay does not follow
 */
public record Translation(List<Rule> rules, List<String> unserved) {}
