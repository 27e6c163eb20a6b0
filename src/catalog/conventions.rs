//! Rows that restate a model in other people's conventions.

use super::{Call, Function, Input, Kind, Outputs};
use crate::Result;
use crate::model::{Contextual, MAX_GROUPS, PlantedPartition, check_degree};
use crate::number::{Domain, Real};

const NODES: Input = Input::required("n", Kind::Count(2, 1 << 53), "number of nodes");

const RATES: &[&str] = &[
    "c_in",
    "c_out",
    "p_in",
    "p_out",
    "log_a",
    "log_b",
    "decelle_epsilon",
    "homophily",
    "eigenvalue",
];

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        name: "block.to_rates",
        summary: "The block model with equal groups and R = lambda I, in other people's conventions.",
        source: "(6)",
        inputs: &[
            NODES,
            Input::DEGREE,
            Input::required("groups", Kind::Count(2, MAX_GROUPS as u64), "number of groups"),
            Input::LAMBDA,
        ],
        outputs: RATES,
        evaluator: evaluator!(block_rates),
    },
    Function {
        name: "contextual.to_rates",
        summary: "The graph of the contextual model, in other people's conventions.",
        source: "(91)",
        inputs: &[NODES, Input::DEGREE, Input::LAMBDA],
        outputs: RATES,
        evaluator: evaluator!(contextual_rates),
    },
    Function {
        name: "contextual.to_gpr_gnn",
        summary: "GPR-GNN's angle phi and margin epsilon of a model.",
        source: "not in the supplement; GPR-GNN's generator",
        inputs: &[Input::LAMBDA, Input::MU, Input::GAMMA],
        outputs: &["phi", "epsilon"],
        evaluator: evaluator!(to_gpr_gnn),
    },
    Function {
        name: "contextual.from_gpr_gnn",
        summary: "The lambda and mu at GPR-GNN's angle phi and margin epsilon.",
        source: "not in the supplement; GPR-GNN's generator",
        inputs: &[
            Input::required("phi", Kind::Number(Domain::Any), "angle, in [-1, 1]"),
            Input::required("epsilon", Kind::Number(Domain::Any), "snr - 1, at least -1"),
            Input::GAMMA,
        ],
        outputs: &["lambda", "mu"],
        evaluator: evaluator!(from_gpr_gnn),
    },
];

fn block_rates<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    let (n, degree) = (call.real("n"), call.real("degree"));
    check_degree(&n, &degree)?;
    rates(call, call.count("groups") as usize, (n.clone() - degree) / n)
}

fn contextual_rates<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    rates(call, 2, call.like.lift(1.0))
}

/// The conventions of the graph in which λ multiplies the root of d times `damping`.
fn rates<T: Real>(call: &Call<T>, groups: usize, damping: T) -> Result<Outputs<T>> {
    let (n, degree) = (call.real("n"), call.real("degree"));
    let eigenvalue = call.real("lambda") * damping.sqrt() / degree.sqrt();
    let graph = PlantedPartition::from_eigenvalue(groups, &degree, &eigenvalue)?;
    graph.check_size(&n)?;
    let [c_in, c_out] = graph.rates();
    let scaled =
        [n.lift(1.0), n.clone(), n.ln()].map(|by| [c_in.clone() / &by, c_out.clone() / by]);
    let ratio = if c_in.is_zero() { n.lift(f64::INFINITY) } else { c_out.clone() / c_in };
    let values = scaled.into_iter().flatten().chain([ratio, graph.homophily(), eigenvalue]);
    Ok(RATES.iter().copied().zip(values.map(Into::into)).collect())
}

fn to_gpr_gnn<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    let model = call.contextual_with_margin()?;
    Ok(vec![("phi", model.gpr_gnn_phi()?.into()), ("epsilon", model.excess_snr().clone().into())])
}

fn from_gpr_gnn<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    let model =
        Contextual::from_gpr_gnn(&call.real("phi"), &call.real("epsilon"), call.real("gamma"))?;
    Ok(vec![("lambda", model.lambda().clone().into()), ("mu", model.mu().clone().into())])
}
