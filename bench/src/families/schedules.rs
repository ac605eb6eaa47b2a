//! Timetables, rosters and other plans over time.

use fastrand::Rng;

use super::model::{Goal, Model};
use super::shapes::{Map, pairs, pairs_within, sample, sequences, subsets};

/// A school week of five days of seven periods, in which every class and every teacher is always busy.
pub fn timetable(classes: usize, rng: &mut Rng) -> Model {
    let mut lessons = vec![[0; 5]; classes * classes];
    for day in 0..35 {
        for (class, teacher) in sample(classes, classes, rng).into_iter().enumerate() {
            lessons[class * classes + teacher][day / 7] += 1;
        }
    }
    let mut model = Model::default();
    for (course, days) in lessons.iter().enumerate().filter(|(_, days)| **days != [0; 5]) {
        let total = days.iter().sum();
        let most = days.iter().copied().fold(0, usize::max);
        model.bound(('L', course, 0), total, total);
        for period in 0..35 {
            let day = ('D', course, period / 7);
            model.bound(day, 0, most);
            model.option([
                ('L', course, 0),
                ('c', course / classes, period),
                ('t', course % classes, period),
                day,
            ]);
        }
    }
    model
}

/// A round robin in which each team plays once a week and at most twice on each pitch.
pub fn league(teams: usize, _: &mut Rng) -> Model {
    let mut model = Model::default();
    for game in subsets(teams, 2) {
        for (week, pitch) in pairs(teams - 1, teams / 2) {
            model.option([('G', game[0], game[1]), ('S', week, pitch)]);
            for &team in &game {
                model.bound(('P', team, pitch), 1, 2);
                model.and([('W', team, week), ('P', team, pitch)]);
            }
        }
    }
    model
}

/// Ten sessions with just enough rooms. Each group of students sits four exams, which a hidden plan keeps apart.
pub fn exams(count: usize, rng: &mut Rng) -> Model {
    const SESSIONS: usize = 10;
    let rooms = count / SESSIONS;
    let mut groups = vec![Vec::new(); rooms * SESSIONS];
    for group in 0..count * 7 / 2 {
        for session in sample(SESSIONS, 4, rng) {
            groups[session * rooms + rng.usize(..rooms)].push(group);
        }
    }
    let mut model = Model::default();
    for (exam, session) in pairs(groups.len(), SESSIONS) {
        model.bound(('R', session, 0), 0, rooms);
        model
            .option([('E', exam, 0), ('R', session, 0)])
            .and(groups[exam].iter().map(|&it| ('g', it, session)));
    }
    model
}

/// Each job visits each machine in an order of its own, by a deadline that may be too soon.
pub fn job_shop(jobs: usize, rng: &mut Rng) -> Model {
    let job = |_| sample(jobs, jobs, rng).into_iter().map(|machine| (machine, rng.usize(1..=5))).collect();
    shop_plans(&(0..jobs).map(job).collect::<Vec<_>>(), jobs * 9 / 2 + 5)
}

/// A job is a list of machines with their hours. An operation covers the hours of its machine, and items that keep
/// the next of its job from being delayed less than itself.
pub fn shop_plans(jobs: &[Vec<(usize, usize)>], deadline: usize) -> Model {
    let mut model = Model::default();
    for (job, steps) in jobs.iter().enumerate() {
        let hours: Vec<usize> = steps.iter().map(|step| step.1).collect();
        for (step, &(machine, _)) in steps.iter().enumerate() {
            let operation = job * steps.len() + step;
            let first: usize = hours[..step].iter().sum();
            model.bound(('O', operation, 0), 1, 1);
            for delay in 0..(deadline + 1).saturating_sub(hours.iter().sum()) {
                let busy = (0..hours[step]).map(|hour| ('m', machine, first + delay + hour));
                let late = (0..delay).filter(|_| step + 1 < steps.len()).map(|it| ('o', operation + 1, it));
                model
                    .option([('O', operation, 0)])
                    .and(busy)
                    .and(late)
                    .and((step > 0).then_some(('o', operation, delay)));
            }
        }
    }
    model
}

/// Ten channels for transmitters: near ones differ, and very near ones by two, as far as a hidden plan allows.
pub fn frequencies(transmitters: usize, rng: &mut Rng) -> Model {
    const CHANNELS: usize = 10;
    let map = Map::new(transmitters, rng);
    let plan: Vec<usize> = (0..transmitters).map(|_| rng.usize(..CHANNELS)).collect();
    let close = map.roads(8);
    let mut guards = vec![Vec::new(); transmitters];
    for (index, (one, other)) in map.roads(22).into_iter().enumerate() {
        let wanted = if close.binary_search(&(one, other)).is_ok() { 2 } else { 1 };
        for end in [one, other] {
            guards[end].extend((0..wanted.min(plan[one].abs_diff(plan[other]))).map(|step| (index, step)));
        }
    }
    let mut model = Model::default();
    for (transmitter, channel) in pairs(transmitters, CHANNELS) {
        let bands = guards[transmitter].iter().map(|&(edge, step)| ('e', edge, channel + step));
        model.option([('T', transmitter, 0)]).and(bands);
    }
    model
}

/// Each nurse has 120 weeks to choose from, and each shift needs five or six nurses for every 21.
pub fn roster(nurses: usize, rng: &mut Rng) -> Model {
    let mut model = Model::default();
    for (day, shift) in pairs(7, 3) {
        model.bound(('D', day, shift), nurses * 5 / 21, nurses * 5 / 21 + 1);
    }
    for (nurse, _) in pairs(nurses, 120) {
        let shifts: Vec<_> = sample(7, 5, rng).into_iter().map(|day| ('D', day, rng.usize(..3))).collect();
        model.option([('N', nurse, 0)]).and(shifts).cost(rng.usize(..=50));
    }
    model
}

/// Four weeks of early, late and night shifts, with limits on each worker's load and nights, and rest after a night.
pub fn shifts(workers: usize, rng: &mut Rng) -> Model {
    let mut model = Model::default();
    let needed = workers * 3 / 20;
    for (worker, shift) in pairs(workers, 28 * 3) {
        let day = shift / 3;
        let kind = shift % 3;
        model.bound(('S', shift, 0), needed, needed);
        model.bound(('L', worker, 0), 11, 13);
        model.bound(('N', worker, 0), 0, 8);
        model.bound(('O', shift, 0), 1, needed);
        model.option([('S', shift, 0), ('L', worker, 0), ('d', worker, day)]);
        model.and((worker < workers / 4).then_some(('O', shift, 0)));
        model.and((kind == 0).then_some(('r', worker, day)));
        model.and([('r', worker, day + 1), ('N', worker, 0)].into_iter().filter(|_| kind == 2));
        model.cost([0, 0, 1, 2, 5][rng.usize(..5)]);
    }
    model
}

/// Who is on call on each of so many nights: two of eight doctors, never twice running, and equally often.
pub fn rotas(nights: usize, rng: &mut Rng) -> Model {
    const DOCTORS: usize = 8;
    let mut model = Model::default();
    for (night, doctor) in pairs(nights, DOCTORS) {
        model.bound(('N', night, 0), 2, 2);
        model.bound(('D', doctor, 0), 2 * nights / DOCTORS, (2 * nights).div_ceil(DOCTORS));
        if rng.usize(..4) > 0 {
            model.option([('N', night, 0), ('D', doctor, 0), ('r', doctor, night), ('r', doctor, night + 1)]);
        }
    }
    model
}

/// The orders in which tasks can be done, where each has up to two that must come before it.
pub fn task_orders(tasks: usize, rng: &mut Rng) -> Model {
    let mut rules: Vec<(usize, usize)> =
        pairs(tasks, 2).map(|(task, _)| (rng.usize(..tasks), task)).collect();
    rules.retain(|(before, after)| before < after);
    orders_under(tasks, &rules)
}

/// The first task of each rule comes before the second.
pub fn orders_under(tasks: usize, rules: &[(usize, usize)]) -> Model {
    let mut model = Model::default();
    for (task, place) in pairs(tasks, tasks) {
        model.option([('T', task, 0), ('P', place, 0)]);
        for (rule, &(before, after)) in rules.iter().enumerate() {
            model.and((0..place).filter(|_| before == task).map(|earlier| ('r', rule, earlier)));
            model.and((after == task).then_some(('r', rule, place)));
        }
    }
    model
}

/// Guests at tables of four, as happy with their company as can be.
pub fn seating(guests: usize, rng: &mut Rng) -> Model {
    let liking: Vec<usize> = (0..guests * guests).map(|_| rng.usize(..100)).collect();
    let mut model = Model::asking(Goal::MostValue);
    for table in subsets(guests, 4) {
        let joy = pairs_within(&table).map(|(one, other)| liking[one * guests + other]).sum();
        model.option(table.iter().map(|&guest| ('G', guest, 0))).cost(joy);
    }
    model
}

/// Agents who each work one of their shifts, with a break, so that every half hour of a day has enough of them.
pub fn call_centre(agents: usize, rng: &mut Rng) -> Model {
    const PERIODS: usize = 48;
    let mut model = Model::default();
    for period in 0..PERIODS {
        let load = 8 + period.min(PERIODS - period) * 2 / 3 + rng.usize(..4);
        model.bound(('P', period, 0), agents * load / 100, agents);
    }
    for agent in 0..agents {
        let wage = rng.usize(10..20);
        let earliest = rng.usize(..PERIODS);
        for shape in sequences(3, 4, |_| true) {
            let start = earliest + 2 * shape[0];
            let length = 10 + 2 * shape[1];
            let pause = 4 + shape[2];
            let periods = (0..length).filter(|&it| it != pause).map(|it| ('P', (start + it) % PERIODS, 0));
            model.option([('a', agent, 0)]).and(periods).cost(wage * (length + 3));
        }
    }
    model
}

/// Crews fly tours of up to five of a day's flights among eight airports. A lone flight needs a costly reserve.
pub fn crews(flights: usize, rng: &mut Rng) -> Model {
    let mut legs = Vec::new();
    while legs.len() < flights {
        let mut airport = rng.usize(..8);
        let mut minute = rng.usize(..240);
        while minute < 900 {
            let next = (airport + rng.usize(1..8)) % 8;
            let landing = minute + rng.usize(50..150);
            legs.push((airport, minute, next, landing));
            (airport, minute) = (next, landing + rng.usize(30..70));
        }
    }
    let mut model = Model::default();
    let mut tours: Vec<Vec<usize>> = (0..legs.len()).map(|leg| vec![leg]).collect();
    while let Some(tour) = tours.pop() {
        let (home, start, ..) = legs[tour[0]];
        let (.., airport, end) = legs[tour[tour.len() - 1]];
        if airport == home || tour.len() == 1 {
            let hotel = if airport == home { 0 } else { 900 };
            model.option(tour.iter().map(|&leg| ('F', leg, 0))).cost(200 + (end - start).max(300) + hotel);
        }
        let connects =
            |&next: &usize| legs[next].0 == airport && (end + 30..end + 180).contains(&legs[next].1);
        let nexts = (0..legs.len()).filter(|_| tour.len() < 5).filter(connects);
        tours.extend(nexts.map(|next| [&tour[..], &[next]].concat()));
    }
    model
}
