package dev.podbroker.selkies.template;

/** Go's nil interface, which is also what a missing map key gives. */
enum Nil {
    NIL
}
