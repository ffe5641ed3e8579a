package dev.podbroker.cli.client;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.TimeUnit;

/** Hands an address to the user's browser. No shell is involved. */
final class Browser {
    /** An opener that has not failed by then is taken for the browser itself, and left to run. */
    private static final int SECONDS_TO_FAIL = 3;

    private Browser() {}

    static void open(String url, Shell shell) {
        // An opener runs whatever handles the scheme, and takes anything else for a file or an option.
        URI address = Server.webAddress(url)
                .orElseThrow(
                        () -> failure("The broker gave an address that is not http or https, so it was not opened."));
        String program =
                shell.variable("BROWSER").orElse(System.getProperty("os.name").startsWith("Mac") ? "open" : "xdg-open");
        ProcessBuilder opener = new ProcessBuilder(program, address.toASCIIString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        opener.environment().remove(Shell.TOKEN);
        String advice = ". Open the address yourself, or name a program in BROWSER.";
        try {
            Process process = opener.start();
            process.getOutputStream().close();
            if (process.waitFor(SECONDS_TO_FAIL, TimeUnit.SECONDS) && process.exitValue() != 0) {
                throw failure(program + " ended with code " + process.exitValue() + advice);
            }
        } catch (IOException e) {
            throw failure(program + " cannot be run" + advice);
        } catch (InterruptedException e) {
            throw ClientException.interrupted();
        }
    }

    private static ClientException failure(String message) {
        return new ClientException(Exit.ERROR, "NotOpened", message);
    }
}
