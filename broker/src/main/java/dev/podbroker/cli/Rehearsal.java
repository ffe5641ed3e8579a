package dev.podbroker.cli;

import java.util.Arrays;

/** Where the training of the image's AOT cache enters: it records one process, which must both validate and serve. */
final class Rehearsal {
    private Rehearsal() {}

    /** Takes a folder of apps, and then any command. */
    public static void main(String[] args) {
        // An error in an app does the training no harm.
        PodBroker.commandLine().execute("validate", args[0]);
        PodBroker.main(Arrays.copyOfRange(args, 1, args.length));
    }
}
