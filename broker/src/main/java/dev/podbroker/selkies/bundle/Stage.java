package dev.podbroker.selkies.bundle;

/** The occasions on which bundles are rendered. */
public enum Stage {
    /** The launch of an app of type statefulset. */
    SESSION,
    /** The warm pods of an app of type deployment. */
    POOL,
    /** A user's claim on one of those. */
    RESERVATION
}
