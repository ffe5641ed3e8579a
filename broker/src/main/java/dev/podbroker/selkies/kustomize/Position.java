package dev.podbroker.selkies.kustomize;

/**
 * Where something was written.
 *
 * @param line counted from 1; 0 for the file as a whole
 */
record Position(String file, int line) {

    BuildException fault(String cause) {
        return new BuildException(this + ": " + cause);
    }

    @Override
    public String toString() {
        return line > 0 ? file + ":" + line : file;
    }
}
