package dev.podbroker.server;

import dev.podbroker.audit.Audit;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.channel.Channel;
import dev.podbroker.channel.Handler;
import dev.podbroker.homes.AdminHomes;
import dev.podbroker.homes.HomeStock;
import dev.podbroker.homes.Inventory;
import dev.podbroker.homes.Purger;
import dev.podbroker.kubernetes.KubernetesBackend;
import dev.podbroker.local.LocalBackend;
import dev.podbroker.session.Backend;
import dev.podbroker.session.SessionIndex;
import java.time.Clock;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Both ends of the operations that list and purge homes. */
@Configuration(proxyBeanMethods = false)
class HomesConfiguration {
    @Bean
    HomeStock homeStock(Backend backend) {
        return backend instanceof KubernetesBackend cluster
                ? cluster.homeStock()
                : ((LocalBackend) backend).homeStock();
    }

    @Bean
    Inventory homeInventory(HomeStock stock, SessionIndex index, Catalog catalog, Backend backend, Clock clock) {
        return new Inventory(stock, index, catalog, backend.instances(), clock);
    }

    @Bean
    Purger purger(Inventory inventory, HomeStock stock, SessionIndex index, Backend backend, Audit audit, Clock clock) {
        return new Purger(inventory, stock, index, backend, audit, clock);
    }

    @Bean
    Handler<?, ?> homesHandler(Inventory inventory) {
        return AdminHomes.listing(inventory);
    }

    @Bean
    Handler<?, ?> dryRunHandler(Purger purger) {
        return AdminHomes.dryRuns(purger);
    }

    @Bean
    Handler<?, ?> purgeHandler(Purger purger) {
        return AdminHomes.purges(purger);
    }

    @Bean
    AdminHomes adminHomes(Channel channel) {
        return new AdminHomes(channel);
    }
}
