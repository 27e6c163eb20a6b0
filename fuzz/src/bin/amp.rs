//! The tuned AMP-BP against the reference, which starts from its marginals and must come back.
#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use sbm_limits::kernel::amp::Amp;
use sbm_limits::kernel::simd::SimdLevel;
use sbm_limits::model::ContextualGraph;
use sbm_limits::reference::contextual::{self as reference, AmpState, Instance};
use sbm_limits::sample;

fn compare(bytes: &mut Unstructured) -> Result<()> {
    let (n, p): (usize, usize) = (bytes.int_in_range(16..=80)?, bytes.int_in_range(1..=40)?);
    let mut share = || bytes.arbitrary::<u8>().map(|level| f64::from(level) / 255.0);
    let (degree, lambda) = (1.0 + 5.0 * share()?, share()? - 0.5);
    let (mu, revealed) = (0.3 * share()? * (n as f64 / p as f64).sqrt(), share()?);
    let (seed, simd) = (bytes.arbitrary()?, *bytes.choose(&SimdLevel::available())?);
    let model = ContextualGraph::new(n, p, degree, lambda, mu).unwrap();
    let drawn = sample::contextual(&model, seed).unwrap();
    let revealed = sample::reveal(&drawn.labels, revealed, seed).unwrap();
    let case = format!("{model:?}, {revealed:?}, seed {seed}, {simd:?}");

    let amp = Amp { given: model.into(), tolerance: 1e-11, seed, simd, ..Amp::default() };
    let found = amp.infer(&drawn.graph, &drawn.features, &revealed).expect(&case);
    assert!(found.marginals.iter().all(|x| (0.0..=1.0).contains(x)), "{case}: {found:?}");
    // The reference takes the features as they are.
    if found.centred || (found.noise_variance * p as f64 - 1.0).abs() > 1e-12 {
        return Ok(());
    }

    let instance = Instance::new(&model, &drawn.graph, &drawn.features).unwrap();
    let mut instance = instance.with_revealed(&revealed).unwrap();
    instance.rho_n = (lambda * degree.sqrt() / n as f64).atanh();
    let (schedule, variance) = (reference::Schedule::Sequential, reference::Variance::Averaged);
    let literal = reference::Amp { schedule, variance, linearised: false };
    let start = found.marginals.chunks(2).map(|x| (x[0] - x[1]).atanh().clamp(-20.0, 20.0));
    let mut state = AmpState::new(&instance, &start.collect::<Vec<_>>());
    for step in 0..60 {
        let next = literal.step(&instance, &state);
        let still = |x: &[f64], y: &[f64]| x.iter().zip(y).all(|(x, y)| (x - y).abs() < 1e-11);
        if step > 0 && still(&next.labels.eta, &state.labels.eta) {
            let mut pairs = found.marginals.chunks(2).zip(&next.labels.eta);
            let close = pairs.all(|(x, eta)| (x[0] - x[1] - eta.tanh()).abs() < 1e-8);
            assert!(found.converged && close, "{case}: {found:?}, not {:?}", next.labels.eta);
            break;
        }
        state = next;
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = compare(&mut Unstructured::new(bytes));
});
