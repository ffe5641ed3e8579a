package dev.podbroker.selkies.template;

/** A mistake in a template, and where it is. */
public final class TemplateException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    /** A reason can quote a value, and ends up in a status. */
    private static final int LONGEST_REASON = 400;

    private final String file;
    private final int line;
    private final String reason;

    TemplateException(String file, int line, String reason) {
        this.file = file;
        this.line = line;
        this.reason = reason.length() > LONGEST_REASON ? reason.substring(0, LONGEST_REASON) + "..." : reason;
    }

    public String file() {
        return file;
    }

    public int line() {
        return line;
    }

    public String reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return file + ":" + line + ": " + reason;
    }
}
