package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.session.Backend;
import dev.podbroker.usage.Amount;
import dev.podbroker.usage.Budgets;
import dev.podbroker.usage.Csv;
import dev.podbroker.usage.Report;
import dev.podbroker.usage.Selection;
import dev.podbroker.usage.UsageReader;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Hours and cost for admins: as a page, as JSON and as CSV. */
@Controller
final class UsageController {
    static final String EXPORT = AdminFilter.API + "/usage.csv";

    private static final List<String> FILTERS = List.of("from", "to", "user", "app", "tier");
    private static final List<String> PARAMETERS =
            List.of("from", "to", "user", "app", "tier", "by", "page", "pageSize");
    private static final int PAGE_ROWS = 25;
    private static final int API_ROWS = 1000;

    private final UsageReader reader;
    private final Budgets budgets;
    private final Catalog catalog;
    private final Pages pages;

    /** Its own, as a year of records takes a while to read, and few, as each holds a record in memory. */
    private final Workers workers = new Workers("usage-reports", 2);

    record Figures(BigDecimal hours, BigDecimal cost, BigDecimal hoursAsleep, BigDecimal saved) {
        static Figures of(Amount amount) {
            return new Figures(
                    Amount.hours(amount.millis()),
                    Amount.money(amount.cost()),
                    Amount.hours(amount.asleepMillis()),
                    Amount.money(amount.saved()));
        }
    }

    record Day(LocalDate day, @JsonUnwrapped Figures figures) {}

    record Item(String name, @JsonUnwrapped Figures figures) {}

    record Answer(
            LocalDate from,
            LocalDate to,
            String by,
            Figures sum,
            List<Day> days,
            @JsonUnwrapped Paging.Part<Item> part,
            List<String> faults) {}

    UsageController(Backend backend, Budgets budgets, Catalog catalog, Pages pages, Clock clock) {
        this.reader = new UsageReader(backend.store().usage(), clock);
        this.budgets = budgets;
        this.catalog = catalog;
        this.pages = pages;
    }

    @GetMapping(AdminFilter.PAGES + "/usage")
    Mono<Void> page(ServerWebExchange exchange) {
        ListAddress address = ListAddress.of(exchange);
        LocalDate today = reader.today();
        UsageQuery query = UsageQuery.of(address, today);
        Paging paging = Paging.of(address.query(), PAGE_ROWS, API_ROWS);
        return workers.call(() -> Map.<String, Object>of(
                        "address",
                        address,
                        "usage",
                        new UsagePage(reportOf(query), address, paging, catalog, today, pages.money()),
                        "budgets",
                        new Paging(1, PAGE_ROWS).cut(budgets.all()).map(BudgetView::of)))
                .flatMap(model -> pages.send(exchange, 200, "admin-usage", model));
    }

    @GetMapping(AdminFilter.API + "/usage")
    Mono<Void> report(ServerWebExchange exchange) {
        ListAddress address = ListAddress.of(exchange).takingOnly(PARAMETERS);
        UsageQuery query = UsageQuery.of(address, reader.today());
        Paging paging = Paging.of(address.query(), API_ROWS, Paging.LARGEST);
        return workers.call(() -> answerOf(reportOf(query), paging)).flatMap(answer -> Replies.json(exchange, answer));
    }

    /** It is sent a record at a time. A file cannot say that it is incomplete, so all are read once beforehand. */
    @GetMapping(EXPORT)
    Mono<Void> export(ServerWebExchange exchange) {
        Selection selection = UsageQuery.of(ListAddress.of(exchange).takingOnly(FILTERS), reader.today())
                .selection();
        return workers.call(() -> wholeExcerpt(selection)).flatMap(excerpt -> {
            ServerHttpResponse response = exchange.getResponse();
            response.getHeaders().setContentType(new MediaType("text", "csv", UTF_8));
            response.getHeaders()
                    .set(
                            HttpHeaders.CONTENT_DISPOSITION,
                            "attachment; filename=\"usage-" + selection.from() + "-to-" + selection.to() + ".csv\"");
            return response.writeWith(Flux.fromIterable(excerpt.parts())
                    .concatMap(part -> workers.call(() -> Csv.lines(excerpt.rowsOf(part))), 0)
                    .filter(text -> !text.isEmpty())
                    .startWith(Csv.HEADER)
                    .map(text -> response.bufferFactory().wrap(text.getBytes(UTF_8))));
        });
    }

    private UsageReader.Excerpt wholeExcerpt(Selection selection) {
        UsageReader.Excerpt excerpt = reader.open(selection);
        excerpt.parts().forEach(excerpt::rowsOf);
        if (!excerpt.faults().isEmpty()) {
            throw new Failure(
                    409,
                    "UsageUnreadable",
                    String.join(" ", excerpt.faults()) + " Restore or delete it, or export other days.");
        }
        return excerpt;
    }

    private Report reportOf(UsageQuery query) {
        return reader.report(query.selection(), query.by());
    }

    private static Answer answerOf(Report report, Paging paging) {
        return new Answer(
                report.selection().from(),
                report.selection().to(),
                report.by().word(),
                Figures.of(report.total()),
                report.days().entrySet().stream()
                        .map(day -> new Day(day.getKey(), Figures.of(day.getValue())))
                        .toList(),
                paging.cut(report.items()).map(item -> new Item(item.name(), Figures.of(item.total()))),
                report.faults());
    }
}
