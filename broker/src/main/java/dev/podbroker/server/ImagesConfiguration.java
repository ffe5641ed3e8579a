package dev.podbroker.server;

import dev.podbroker.catalog.Catalog;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.images.ListingPolicy;
import dev.podbroker.selkies.images.Registries;
import dev.podbroker.selkies.images.TagKeeper;
import dev.podbroker.session.Backend;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.ImageSettings;
import dev.podbroker.store.Subscription;
import java.time.Clock;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The listing of images' tags. */
@Configuration(proxyBeanMethods = false)
class ImagesConfiguration {
    /** What the leading controller does about tags, until the subscription is closed. */
    @FunctionalInterface
    interface TagsDuty {
        Subscription begin();
    }

    @Bean
    TagsDuty tagsDuty(
            BrokerSettings settings,
            SelkiesSettings selkies,
            Backend backend,
            Catalog catalog,
            SessionIndex index,
            Oversight oversight,
            Clock clock) {
        ImageSettings images = settings.images();
        ListingPolicy policy =
                new ListingPolicy(images.listTags(), selkies, settings.mode() == BrokerSettings.Mode.KUBERNETES);
        Registries registries = new Registries(backend::pullSecrets, images.plainHttp(), clock);
        return () -> new TagKeeper(
                backend.store().apps(), catalog, index, policy, registries, images.refresh(), oversight.work());
    }
}
