package dev.podbroker.identity;

/** The current keys. They exist once the store is synced. */
@FunctionalInterface
public interface KeySource {
    Keys keys();
}
