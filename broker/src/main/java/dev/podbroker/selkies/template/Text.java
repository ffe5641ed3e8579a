package dev.podbroker.selkies.template;

/** A string being built, which refuses to outgrow the limit. */
final class Text {
    private final StringBuilder bytes = new StringBuilder();

    Text add(String more) {
        Budget.checkText((long) bytes.length() + more.length());
        bytes.append(more);
        return this;
    }

    Text repeat(String part, long count) {
        if (count > 0 && !part.isEmpty()) {
            Budget.checkText(count);
            Budget.checkText(bytes.length() + count * part.length());
            bytes.append(part.repeat((int) count));
        }
        return this;
    }

    @Override
    public String toString() {
        return bytes.toString();
    }
}
