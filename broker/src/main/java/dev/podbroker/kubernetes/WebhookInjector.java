package dev.podbroker.kubernetes;

import dev.podbroker.certs.ServiceCa;
import dev.podbroker.store.Subscription;
import dev.podbroker.work.WorkQueue;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/** Writes the CA's bundle into one ValidatingWebhookConfiguration, with a right to that name alone. */
final class WebhookInjector {
    private final KubernetesClient client;
    private final String name;
    private final CaKeeper authority;
    private final Mirror<ValidatingWebhookConfiguration, ValidatingWebhookConfiguration> mirror;

    WebhookInjector(Api api, String name, CaKeeper authority) {
        this.client = api.client();
        this.name = name;
        this.authority = authority;
        this.mirror = new Mirror<>(
                ValidatingWebhookConfiguration.class,
                client.resources(ValidatingWebhookConfiguration.class).withField("metadata.name", name),
                api.executor(),
                found -> CertObjects.asksFor(found, CertObjects.INJECT_BUNDLE) ? found : null);
    }

    Subscription keep() {
        WorkQueue queue = new WorkQueue("webhook", 1, key -> {
            authority.current().ifPresent(ca -> mirror.all().forEach(found -> inject(found, ca)));
            return Optional.empty();
        });
        mirror.watch(key -> queue.add(name));
        mirror.start();
        return authority.watch(() -> queue.add(name)).and(mirror::close).and(queue::close);
    }

    private void inject(ValidatingWebhookConfiguration found, ServiceCa ca) {
        String bundle = CertObjects.encode(ca.bundle());
        if (found.getWebhooks().stream()
                .allMatch(hook -> bundle.equals(hook.getClientConfig().getCaBundle()))) {
            return;
        }
        ValidatingWebhookConfiguration wanted =
                client.getKubernetesSerialization().clone(found);
        wanted.getWebhooks().forEach(hook -> hook.getClientConfig().setCaBundle(bundle));
        mirror.observe(ApiErrors.call(name, () -> client.resource(wanted).update()));
    }
}
