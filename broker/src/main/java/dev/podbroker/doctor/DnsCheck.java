package dev.podbroker.doctor;

import dev.podbroker.settings.Addresses;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether the launcher's, the sessions' and the apps' names have addresses, and the same ones. */
record DnsCheck(Installation installation, Outside outside) implements Check {

    @Override
    public void run(Consumer<Diagnosis> report) {
        URI url = installation.settings().url();
        if (url == null) {
            report.accept(
                    Diagnosis.warning("No public address is set.", "Set url in the chart's values, or give --url."));
            return;
        }
        List<InetAddress> launcher = outside.addressesOf(url.getHost());
        for (String host : installation.launcherHosts()) {
            report.accept(judge(host, host, launcher, Diagnosis.Level.FAILURE));
        }
        installation
                .sampleSessionHost()
                .ifPresent(host -> report.accept(judge(
                        "*." + installation.settings().sessionDomain(), host, launcher, Diagnosis.Level.FAILURE)));
        // An app can still be reached from the launcher.
        installation.apps().stream()
                .flatMap(app -> Stream.ofNullable(app.spec().domains).flatMap(List::stream))
                .filter(Addresses::isHostName)
                .distinct()
                .forEach(host -> report.accept(judge(host, host, launcher, Diagnosis.Level.WARNING)));
    }

    private Diagnosis judge(String record, String host, List<InetAddress> launcher, Diagnosis.Level ifMissing) {
        List<InetAddress> found = outside.addressesOf(host);
        String target = launcher.isEmpty()
                ? "the address of the Gateway, Ingress or Service in front of the broker"
                : text(launcher);
        if (found.isEmpty()) {
            return new Diagnosis(
                    ifMissing,
                    record + " has no address.",
                    "Add a DNS record for " + record + " that leads to " + target + ".");
        }
        if (!launcher.isEmpty() && Collections.disjoint(found, launcher)) {
            return Diagnosis.warning(
                    record + " leads to " + text(found) + ", and the launcher to " + target + ".",
                    "Unless both lead to the broker, correct the record for " + record + ".");
        }
        return Diagnosis.ok(record + " leads to " + text(found) + ".");
    }

    private static String text(List<InetAddress> addresses) {
        return addresses.stream().map(NetUtil::toAddressString).sorted().collect(Collectors.joining(", "));
    }
}
